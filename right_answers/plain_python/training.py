def minibatches(n, batch_size, rng):
    left = list(range(n))
    batch = []
    while left:
        batch.append(left.pop(rng.integers(len(left))))
        if len(batch) == batch_size or not left:
            yield batch
            batch = []


def train_linear_classifier(loss_fn, W, X, y, lr, reg, batch_size, num_steps, rng):
    W = W.copy()
    losses = []
    while len(losses) < num_steps:
        for batch in minibatches(len(X), batch_size, rng):
            if len(losses) == num_steps:
                break
            losses.append(loss_fn(W, X[batch], y[batch], reg)[0])
            W -= lr * loss_fn(W, X=X[batch], y=y[batch], reg=reg)[1]
    return W, losses
