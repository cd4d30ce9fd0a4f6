def l2_penalty(W, reg):
    return sum(reg * w * w for row in W for w in row), [[reg * (w + w) for w in row] for row in W]


def l1_penalty(W, reg):
    dW = [[reg if w > 0 else -reg if w < 0 else 0 for w in row] for row in W]
    return reg * sum(abs(w) for row in W for w in row), dW
