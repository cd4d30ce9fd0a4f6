import torch


def squared_error(w, X, y):
    loss = ((X @ w - y) ** 2).mean()
    return loss, torch.autograd.grad(loss, w)[0]
