import numpy as np


def normalize(x, axes, eps):
    count = x.size / x.sum(axis=axes).size
    mu = x.sum(axis=axes, keepdims=True) / count
    xmu = x - mu
    var = np.sum(xmu**2, axis=axes, keepdims=True) / count
    ivar = (var + eps) ** -0.5
    return {"mu": mu, "xmu": xmu, "var": var, "eps": eps, "xhat": xmu * ivar, "count": count, "axes": axes}


def normalize_back(dxhat, c):
    ivar = 1 / np.sqrt(c["var"] + c["eps"])
    dvar = np.sum(dxhat * c["xmu"] * -0.5 * (c["var"] + c["eps"]) ** -1.5, axis=c["axes"], keepdims=True)
    dmu = np.sum(-dxhat * ivar, axis=c["axes"], keepdims=True)
    return dxhat * ivar + dvar * 2 * c["xmu"] / c["count"] + dmu / c["count"]


def over_the_batch(x, gamma, beta, bn_param, axes):
    shape = [1 if axis in axes else length for axis, length in enumerate(x.shape)]
    eps, momentum = bn_param.get("eps", 1e-5), bn_param.get("momentum", 0.9)
    running_mean = bn_param.get("running_mean", np.zeros(shape)).reshape(shape)
    running_var = bn_param.get("running_var", np.zeros(shape)).reshape(shape)
    gamma, beta = gamma.reshape(shape), beta.reshape(shape)
    if bn_param["mode"] == "test":
        return gamma * (x - running_mean) / (np.sqrt(running_var) + eps) + beta, None
    cache = normalize(x, axes, eps)
    bn_param["running_mean"] = running_mean + (1 - momentum) * (cache["mu"] - running_mean)
    bn_param["running_var"] = running_var + (1 - momentum) * (cache["var"] - running_var)
    return cache["xhat"] * gamma + beta, dict(cache, gamma=gamma)


def batchnorm_forward(x, gamma, beta, bn_param):
    return over_the_batch(x, gamma, beta, bn_param, (0,))


def batchnorm_backward(dout, cache):
    dx = normalize_back(dout * cache["gamma"], cache)
    return dx, np.sum(dout * cache["xhat"], axis=cache["axes"]), np.sum(dout, axis=cache["axes"])


def batchnorm_backward_alt(dout, cache):
    N, xhat, dxhat = len(dout), cache["xhat"], dout * cache["gamma"]
    dx = (N * dxhat - dxhat.sum(0) - xhat * (dxhat * xhat).sum(0)) / (N * np.sqrt(cache["var"] + cache["eps"]))
    return dx, np.einsum("nd,nd->d", dout, xhat), dout.sum(0)


def layernorm_forward(x, gamma, beta, ln_param):
    cache = normalize(x.T, (0,), ln_param.get("eps", 1e-5))
    return cache["xhat"].T * gamma + beta, (cache, gamma)


def layernorm_backward(dout, cache):
    cache, gamma = cache
    return normalize_back((dout * gamma).T, cache).T, np.sum(dout * cache["xhat"].T, 0), np.sum(dout, 0)


def dropout_forward(x, dropout_param):
    if "seed" in dropout_param:
        np.random.seed(dropout_param["seed"])
    if dropout_param["mode"] == "test":
        return x.copy(), (dropout_param, None)
    mask = np.random.uniform(size=x.shape) > 1 - dropout_param["p"]
    return np.where(mask, x / dropout_param["p"], 0).astype(x.dtype), (dropout_param, mask)


def dropout_backward(dout, cache):
    dropout_param, mask = cache
    return dout if mask is None else dout * mask / dropout_param["p"]


def spatial_batchnorm_forward(x, gamma, beta, bn_param):
    return over_the_batch(x, gamma, beta, bn_param, (0, 2, 3))


def spatial_batchnorm_backward(dout, cache):
    return batchnorm_backward(dout, cache)


def spatial_groupnorm_forward(x, gamma, beta, G, gn_param):
    N, C, H, W = x.shape
    cache = normalize(x.reshape(N, G, C // G, H, W), (2, 3, 4), gn_param.get("eps", 1e-5))
    gamma, beta = gamma[None, :, None, None], beta[None, :, None, None]
    return cache["xhat"].reshape(x.shape) * gamma + beta, (cache, gamma)


def spatial_groupnorm_backward(dout, cache):
    cache, gamma = cache
    dx = normalize_back((dout * gamma).reshape(cache["xhat"].shape), cache).reshape(dout.shape)
    return dx, np.sum(dout * cache["xhat"].reshape(dout.shape), axis=(0, 2, 3)), np.sum(dout, axis=(0, 2, 3))
