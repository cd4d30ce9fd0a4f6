import math


def vector_norm(x):
    return math.hypot(*x)


def frobenius_norm(A):
    return vector_norm([vector_norm(row) for row in A])


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def cosine_alignment(a, b):
    return dot(a, b) / math.sqrt(dot(a, a) * dot(b, b))


def matmul_loops(A, B):
    return [[dot(row, column) for column in zip(*B, strict=True)] for row in A]
