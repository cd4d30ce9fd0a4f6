def graph_backward(x, y, z, w):
    if w > z:
        return [2 * x * y + w, x**2, 0, x]
    return [2 * x * y + z, x**2, x, 0]


def linear_backward(dS, X, W):
    N, D, C = len(X), len(W), len(W[0])
    dX = [[sum(dS[i][c] * W[d][c] for c in range(C)) for d in range(D)] for i in range(N)]
    dW = [[sum(dS[i][c] * X[i][d] for i in range(N)) for c in range(C)] for d in range(D)]
    db = [sum(row[c] for row in dS) for c in range(C)]
    return dX, dW, db


class Value:
    """Sends each share down every path on its own, which is slow on large graphs but needs no ordering."""

    def __init__(self, data, send=None):
        self.data = data
        self.grad = 0
        self.send = send

    def __add__(self, other):
        if not isinstance(other, Value):
            return Value(self.data + other, self.backward)
        return Value(self.data + other.data, lambda share: (self.backward(share), other.backward(share)))

    def __mul__(self, other):
        if not isinstance(other, Value):
            return Value(self.data * other, lambda share: self.backward(share * other))
        a, b = self.data, other.data
        return Value(a * b, lambda share: (self.backward(share * b), other.backward(share * a)))

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, n):
        return Value(self.data**n, lambda share: self.backward(share * n * self.data ** (n - 1)))

    def relu(self):
        return self * 1 if self.data > 0 else Value(0)

    def backward(self, share=1):
        self.grad += share
        if self.send:
            self.send(share)
