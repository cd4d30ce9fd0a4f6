from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np


def graph_backward(x, y, z, w):
    winner = np.eye(2)[np.argmax([z, w])]
    return np.array([2 * x * y + np.maximum(z, w), np.square(x), *(x * winner)])


def linear_backward(dS, X, W):
    return np.einsum("ic,dc->id", dS, W), np.tensordot(X, dS, axes=(0, 0)), np.ones(len(dS)) @ dS


@dataclass(eq=False)
class Value:
    data: float
    parents: tuple = ()
    slopes: tuple = ()
    grad: float = 0.0

    def __add__(self, other):
        other = other if isinstance(other, Value) else Value(other)
        return Value(np.add(self.data, other.data), (self, other), (1, 1))

    def __mul__(self, other):
        other = other if isinstance(other, Value) else Value(other)
        return Value(np.multiply(self.data, other.data), (self, other), (other.data, self.data))

    def __radd__(self, other):
        return Value(other) + self

    def __rmul__(self, other):
        return Value(other) * self

    def __pow__(self, n):
        return Value(np.power(self.data, n), (self,), (n * np.power(self.data, n - 1),))

    def relu(self):
        return Value(np.maximum(self.data, 0), (self,), (np.heaviside(self.data, 0),))

    def backward(self):
        graph, waiting = {}, [self]
        while waiting:
            node = waiting.pop()
            graph[node] = node.parents
            waiting += set(node.parents) - set(graph)
        self.grad = 1.0
        for node in reversed(list(TopologicalSorter(graph).static_order())):
            for parent, slope in zip(node.parents, node.slopes, strict=True):
                parent.grad += slope * node.grad
