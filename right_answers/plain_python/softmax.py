import math


def softmax_loss(W, X, y, reg):
    (D, C), N = W.shape, len(y)
    loss = reg * sum(w * w for row in W for w in row)
    dW = [[2 * reg * w for w in row] for row in W]
    for x, label in zip(X, y, strict=True):
        scores = [sum(x[d] * W[d][j] for d in range(D)) for j in range(C)]
        exps = [math.exp(score - scores[label]) for score in scores]
        loss -= math.log(exps[label] / sum(exps)) / N
        for d in range(D):
            for j in range(C):
                dW[d][j] += x[d] * (exps[j] / sum(exps) - (j == label)) / N
    return loss, dW


def softmax(scores):
    return [[1 / sum(math.exp(other - score) for other in row) for score in row] for row in scores]


def cross_entropy(probs, y):
    return -sum(math.log(row[label]) for row, label in zip(probs, y, strict=True)) / len(y)


def kl_divergence(p, q):
    return sum(a * (math.log(a) - math.log(b)) for a, b in zip(p, q, strict=True) if a)
