"""Layers joined in twos and threes. The grader supplies the fast convolution and pooling."""

from layers import *


def affine_relu_forward(x, w, b):
    before_relu, affine_cache = affine_forward(x, w, b)
    out, relu_cache = relu_forward(before_relu)
    return out, (affine_cache, relu_cache)


def affine_relu_backward(dout, cache):
    affine_cache, relu_cache = cache
    return affine_backward(relu_backward(dout, relu_cache), affine_cache)


def conv_relu_forward(x, w, b, conv_param):
    before_relu, conv_cache = conv_forward_fast(x, w, b, conv_param)
    out, relu_cache = relu_forward(before_relu)
    return out, (conv_cache, relu_cache)


def conv_relu_backward(dout, cache):
    conv_cache, relu_cache = cache
    return conv_backward_fast(relu_backward(dout, relu_cache), conv_cache)


def conv_relu_pool_forward(x, w, b, conv_param, pool_param):
    maps, caches = conv_relu_forward(x, w, b, conv_param)
    out, pool_cache = max_pool_forward_fast(maps, pool_param)
    return out, (*caches, pool_cache)


def conv_relu_pool_backward(dout, cache):
    return conv_relu_backward(max_pool_backward_fast(dout, cache[2]), cache[:2])
