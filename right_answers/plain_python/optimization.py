def random_search(loss_fn, shape, num_tries, rng):
    best = rng.normal(size=shape)
    for _ in range(num_tries - 1):
        guess = rng.normal(0, 1, shape)
        if loss_fn(best) > loss_fn(guess):
            best = guess
    return best, loss_fn(best)


def numerical_gradient(f, x, h=1e-5):
    grad = x * 0
    for i in range(x.size):
        x.flat[i] += h
        above = f(x)
        x.flat[i] -= 2 * h
        below = f(x)
        x.flat[i] += h
        grad.flat[i] = (above - below) / h / 2
    return grad


def gd_step(W, dW, lr):
    stepped = W.copy()
    for i in range(W.size):
        stepped.flat[i] -= lr * dW.flat[i]
    return stepped


def fit_line(x, y, lr, num_steps):
    m = b = 0
    for _ in range(num_steps):
        dm = db = 0
        for xi, yi in zip(x, y, strict=True):
            shortfall = yi - (m * xi + b)
            dm -= 2 * shortfall * xi / len(x)
            db -= 2 * shortfall / len(x)
        m -= lr * dm
        b -= lr * db
    return [m, b]
