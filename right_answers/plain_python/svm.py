def svm_loss(W, X, y, reg):
    (D, C), N = W.shape, len(y)
    loss = reg * sum(w * w for row in W for w in row)
    dW = [[2 * reg * w for w in row] for row in W]
    for x, label in zip(X, y, strict=True):
        scores = [sum(x[d] * W[d][j] for d in range(D)) for j in range(C)]
        for j in set(range(C)) - {label}:
            if scores[j] + 1 >= scores[label]:
                loss += (scores[j] + 1 - scores[label]) / N
                for d in range(D):
                    dW[d][j] += x[d] / N
                    dW[d][label] -= x[d] / N
    return [loss, dW]


def hinge_loss(scores, y):
    return [
        sum(max(0, 1 + score - row[label]) for j, score in enumerate(row) if j != label)
        for row, label in zip(scores, y, strict=True)
    ]
