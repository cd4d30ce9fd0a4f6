"""Faults that lie some way from where they show: behind a cache, a driver, a dict or another exercise's function."""

import pytest

BATCHNORM = """
def batchnorm_forward(x, gamma, beta, bn_param):
    centred = x - x.mean(axis=0)
    root = np.sqrt(x.var(axis=0) + bn_param.get("eps", 1e-5))
    return gamma * centred / root + beta, (centred, root, gamma)

def batchnorm_backward(dout, cache):
    centred, root, gamma = cache
    upstream = dout * gamma
    droot = -np.sum(upstream * centred, axis=0) / root**2
    dcentred = upstream / root + droot * centred / (root * len(dout))
    dmean = -np.sum(dcentred, axis=0)
    dx = dcentred + dmean / len(dout)
    return dx, np.sum(dout * centred / root, axis=0), dout.sum(axis=0)
"""
POOL = """
def max_pool_forward_naive(x, pool_param):
    height, width, stride = pool_param["pool_height"], pool_param["pool_width"], pool_param["stride"]
    rows = (x.shape[2] - height) // stride + 1
    columns = (x.shape[3] - width) // stride + 1
    out = np.zeros((*x.shape[:2], rows, columns))
    for i, j in np.ndindex(rows, columns):
        out[:, :, i, j] = x[:, :, i * stride : i * stride + height, j * stride : j * stride + width].max(axis=(2, 3))
    return out, None
"""
MOMENTUM = """
def sgd_momentum(w, dw, config=None):
    config = config or {}
    config.setdefault("learning_rate", 0.01)
    config.setdefault("momentum", 0.9)
    config["velocity"] = config["momentum"] * config.get("velocity", 0) - config["learning_rate"] * dw
    return w + config["velocity"], config
"""


@pytest.mark.parametrize(
    ("code", "id", "right", "wrong", "words"),
    [
        # The error cancels in dmean, which must not clear the lines before it.
        (BATCHNORM, "batchnorm_backward", "/ root**2", "* np.log1p(np.cbrt(root))", "the solution's `dstd`"),
        (BATCHNORM, "batchnorm_backward", "centred, root, gamma = ", "centred, gamma, root = ", "in another order"),
        (POOL, "max_pool_forward_naive", "(x.shape[2] - height) // stride + 1", "x.size + 7 // 2", "is empty"),
        (MOMENTUM, "sgd_momentum", '= config["momentum"] *', '= config["learning_rate"] *', ""),
    ],
    ids=["formula", "cache", "length", "key"],
)
def test_the_first_suspect_is_the_line_that_was_spoilt(judge, code, id, right, wrong, words):
    result = judge(code.replace(right, wrong), id, course="networks")
    assert wrong.strip() in result.suspects[0].place.code
    assert words in result.causes[0].message
    assert not any("thrown away" in suspect.reason for suspect in result.suspects)


def test_a_driver_that_finds_no_attribute_names_it(judge):
    code = """
    class TwoLayerNet:
        def __init__(self, input_dim, hidden_dim, num_classes, weight_scale=1e-3, reg=0.0):
            self.weights = {"W1": np.random.randn(input_dim, hidden_dim) * weight_scale}
    """
    result = judge(code, "TwoLayerNet.__init__", course="networks")
    assert "`.params`" in result.explanation
    assert result.suspects[0].place.code.startswith("def __init__")


def test_a_driver_that_gets_a_number_for_an_object_names_the_return(judge):
    code = """
    class Value:
        def __init__(self, data):
            self.data, self.grad = data, 0.0
        def __add__(self, other):
            return self.data + getattr(other, "data", other)
        __radd__ = __mul__ = __rmul__ = __pow__ = __add__
    """
    result = judge(code, "Value")
    assert "What `__add__` returns is a single float" in result.explanation
    assert result.suspects[0].place.code.startswith("return self.data +")


def test_a_loop_that_takes_over_a_parameter_is_blamed_for_the_crash_after_it(judge):
    code = """
    def knn_predict(dists, y_train, k):
        order = np.zeros(dists.shape, int)
        for k in range(len(dists)):
            order[k] = np.argsort(dists[k], kind="stable")
        return [np.bincount(y_train[row[:k]]).argmax() for row in order]
    """
    result = judge(code, "knn_predict")
    assert "takes over the name `k`" in result.explanation
    assert any(suspect.place.code.startswith("for k") for suspect in result.suspects[:2])
