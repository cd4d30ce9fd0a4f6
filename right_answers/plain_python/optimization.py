def gd_step(W, dW, lr):
    stepped = W.copy()
    for i in range(W.size):
        stepped.flat[i] -= lr * dW.flat[i]
    return stepped
