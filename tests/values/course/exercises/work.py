def count_words(text):
    return {}


def describe(words, n):
    raise NotImplementedError


def totals(sales):
    raise NotImplementedError


def slope(f, x, h):
    raise NotImplementedError


def gradients(params, X, y):
    raise NotImplementedError


def momentum(w, dw, config):
    pass


class Scaler:
    def fit(self, X):
        pass

    def transform(self, Z):
        pass

    def inverse(self, Z):
        pass


def square_forward(x):
    raise NotImplementedError


def square_backward(dout, cache):
    raise NotImplementedError
