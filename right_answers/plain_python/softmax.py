import math


def softmax_loss(W, X, y, reg):
    (D, C), N = W.shape, len(y)
    loss = reg * sum(w * w for row in W for w in row)
    dW = [[2 * reg * w for w in row] for row in W]
    for x, label in zip(X, y, strict=True):
        scores = [sum(x[d] * W[d][j] for d in range(D)) for j in range(C)]
        exps = [math.exp(score - scores[label]) for score in scores]
        loss -= math.log(exps[label] / sum(exps) + 1e-8) / N
        for d in range(D):
            for j in range(C):
                dW[d][j] += x[d] * (exps[j] / sum(exps) - (j == label)) / N
    return loss, dW
