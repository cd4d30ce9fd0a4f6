def gd_step(W, dW, lr):
    return W - lr * dW
