"""The answers to the networks course's kinds, in plain Python. Each gradient is found by nudging its input."""

from itertools import pairwise, product
from math import exp, log, sqrt
from statistics import fmean, pvariance


def flat(rows):
    return [value for row in rows for value in row]


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def slope(f, at, h=1e-5):
    return (f(at + h) - f(at - h)) / (2 * h)


def slopes(f, rows):
    """The gradient of f for each entry of a matrix, row by row."""

    def with_entry(i, j, value):
        return [[value if (r, c) == (i, j) else old for c, old in enumerate(row)] for r, row in enumerate(rows)]

    places = product(range(len(rows)), range(len(rows[0])))
    return [slope(lambda value, i=i, j=j: f(with_entry(i, j, value)), rows[i][j]) for i, j in places]


def affine(x, W, b):
    return [[dot(row, column) + bias for column, bias in zip(zip(*W, strict=True), b, strict=True)] for row in x]


def relu(rows):
    return [[max(0, value) for value in row] for row in rows]


def layer_pass(x, W, b, dh, asks_dx):
    def loss(z):
        return dot(flat(relu(z)), flat(dh))

    z = affine(x, W, b)
    yield from (flat(z), flat(relu(z)), slopes(loss, z), slopes(lambda W: loss(affine(x, W, b)), W))
    if asks_dx:
        yield slopes(lambda x: loss(affine(x, W, b)), x)
    if len(x) > 1:
        yield slopes(lambda b: loss(affine(x, W, *b)), [b])


def sigmoid_neuron(x, w, b, da, asks):
    def loss(z):
        return da / (1 + exp(-z))

    z = dot(x, w) + b
    yield from (z, loss(z) / da, slope(loss, z))
    by_name = {
        "w_1": slopes(lambda w: loss(dot(x, *w) + b), [w])[0],
        "x_1": slopes(lambda x: loss(dot(*x, w) + b), [x])[0],
    }
    yield from map(by_name.get, asks)


def network_pass(x, W1, b1, W2, b2, label, unit, asks_W1, reg):
    def surprise(scores):
        return log(sum(map(exp, scores[0]))) - scores[0][label]

    def loss(W1, W2):
        weights = flat(W1 + W2)
        return surprise(affine(relu(affine([x], W1, b1)), W2, b2)) + reg / 2 * dot(weights, weights)

    h = relu(affine([x], W1, b1))
    scores = affine(h, W2, b2)
    yield from (h[0], scores[0], slopes(surprise, scores), slopes(lambda W2: loss(W1, W2), W2)[len(b2) * unit])
    if asks_W1:
        yield slopes(lambda h: surprise(affine(h, W2, b2)), h)[unit]
        yield slopes(lambda W1: loss(W1, W2), W1)[unit]


def network_parameters(sizes, has_batchnorm=False):
    counts = [inputs * outputs + outputs for inputs, outputs in pairwise(sizes)]
    yield from (counts[0], sum(counts))
    if has_batchnorm:
        yield sum(counts) + sum(width + width for width in sizes[1:-1])


def momentum_step(w, velocity, gradients, lr, momentum, asks_limit):
    for gradient in gradients:
        velocity = momentum * velocity - lr * gradient
        w += velocity
        yield from (velocity, w)
    if asks_limit:
        for _step in range(300):
            velocity = momentum * velocity - lr * gradients[-1]
        yield velocity


def rmsprop_step(w, mean_square, gradients, lr, decay):
    for gradient in gradients:
        mean_square += (1 - decay) * (gradient**2 - mean_square)
        w -= lr * gradient / sqrt(mean_square)
        yield from (mean_square, w)


def adam_step(w, gradient, m, v, t, lr, beta1, beta2):
    m, v = m + (1 - beta1) * (gradient - m), v + (1 - beta2) * (gradient**2 - v)
    # The correction divides by the total weight that the t gradients so far have in the mean.
    m_hat, v_hat = (mean / sum((1 - beta) * beta**age for age in range(t)) for mean, beta in ((m, beta1), (v, beta2)))
    yield from (m, v, m_hat, v_hat, w - lr * m_hat / sqrt(v_hat))


def batch_norm(x, gamma, beta, is_tested, momentum=None, running=None):
    def output(mean, variance):
        return beta + gamma * (x[0] - mean) / sqrt(variance)

    batch = fmean(x), pvariance(x)
    yield from (*batch, output(*batch))
    if running:
        running = [old + (1 - momentum) * (new - old) for old, new in zip(running, batch, strict=True)]
        yield from running
    if is_tested:
        yield output(*running)


def dropout_scale(x, kept, keep, dout, states_drop):
    def output(x):
        return [value / keep if is_kept else 0 for value, is_kept in zip(x, kept, strict=True)]

    yield from (1 / keep, output(x), x[kept.index(0)])
    if dout:
        yield slopes(lambda x: dot(output(*x), dout), [x])


def starts(size, kernel, stride, pad=0):
    """The first pixel of each window that fits."""
    return [start for start in range(-pad, size + pad, stride) if start + kernel <= size + pad]


def conv_size(height, width, channels, filters, kernel, stride, pad, is_pooled=False):
    rows, columns = (len(starts(size, kernel, stride, pad)) for size in (height, width))
    yield from (rows, columns, filters * channels * kernel * kernel + filters)
    if is_pooled:
        yield filters * len(starts(rows, 2, 2)) * len(starts(columns, 2, 2))


def receptive_field(kernels, strides):
    for depth in range(2, len(kernels) + 1):
        seen = {0}
        for layer in reversed(range(depth)):
            seen = {place * strides[layer] + offset for place in seen for offset in range(kernels[layer])}
        yield len(seen)


def windows(x, kernel, stride, pad=0):
    def pixel(i, j):
        return x[i][j] if 0 <= i < len(x) and 0 <= j < len(x[0]) else 0

    for top, left in product(starts(len(x), kernel, stride, pad), starts(len(x[0]), kernel, stride, pad)):
        yield [pixel(top + i, left + j) for i, j in product(range(kernel), repeat=2)]


def conv_pass(x, w, b, stride, pad, dout):
    def output(x, w, b):
        return [dot(window, flat(w)) + b for window in windows(x, len(w), stride, pad)]

    yield output(x, w, b)
    yield slope(lambda b: dot(output(x, w, b), flat(dout)), b)
    yield slopes(lambda w: dot(output(x, w, b), flat(dout)), w)[-1]
    if stride < len(w):
        yield slopes(lambda x: dot(output(x, w, b), flat(dout)), x)[len(x) + 1]


def max_pool(x, stride, dout):
    def output(x):
        return list(map(max, windows(x, 2, stride)))

    yield from (output(x), slopes(lambda x: dot(output(x), flat(dout)), x))
