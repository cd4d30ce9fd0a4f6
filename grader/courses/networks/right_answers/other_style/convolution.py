import numpy as np


def conv_output_size(size, kernel, stride, pad):
    return len(range(-pad, size + pad - kernel + 1, stride))


def receptive_field(kernels, strides):
    field = 1
    for layer in reversed(range(len(kernels))):
        field = (field - 1) * strides[layer] + kernels[layer]
    return field


def taps(x, w, out_shape, conv_param):
    """Yields every product's place in out, in x and in w, from seven nested loops."""
    for n in range(out_shape[0]):
        for f in range(out_shape[1]):
            for i in range(out_shape[2]):
                for j in range(out_shape[3]):
                    for c in range(w.shape[1]):
                        for u in range(w.shape[2]):
                            for v in range(w.shape[3]):
                                row = i * conv_param["stride"] + u - conv_param["pad"]
                                column = j * conv_param["stride"] + v - conv_param["pad"]
                                if 0 <= row < x.shape[2] and 0 <= column < x.shape[3]:
                                    yield (n, f, i, j), (n, c, row, column), (f, c, u, v)


def conv_forward_naive(x, w, b, conv_param):
    sizes = [conv_output_size(x.shape[k], w.shape[k], conv_param["stride"], conv_param["pad"]) for k in (2, 3)]
    out = np.zeros((len(x), len(w), *sizes))
    for in_out, in_x, in_w in taps(x, w, out.shape, conv_param):
        out[in_out] += x[in_x] * w[in_w]
    return out + b.reshape(-1, 1, 1), {"x": x, "w": w, "param": conv_param}


def conv_backward_naive(dout, cache):
    x, w = cache["x"], cache["w"]
    dx, dw = np.zeros_like(x), np.zeros_like(w)
    for in_out, in_x, in_w in taps(x, w, dout.shape, cache["param"]):
        dx[in_x] += dout[in_out] * w[in_w]
        dw[in_w] += dout[in_out] * x[in_x]
    return dx, dw, np.einsum("nfij->f", dout)


def max_pool_forward_naive(x, pool_param):
    size, stride = (pool_param["pool_height"], pool_param["pool_width"]), pool_param["stride"]
    windows = np.lib.stride_tricks.sliding_window_view(x, size, axis=(2, 3))[:, :, ::stride, ::stride]
    out = windows.max(axis=(4, 5))
    return out, (windows == out[..., None, None], stride, x.shape)


def max_pool_backward_naive(dout, cache):
    masks, stride, shape = cache
    dx = np.zeros(shape)
    for n, c, i, j, u, v in np.argwhere(masks):
        dx[n, c, i * stride + u, j * stride + v] += dout[n, c, i, j]
    return dx
