import math


def l1_distances(A, B):
    return [[sum(abs(x - y) for x, y in zip(a, b, strict=True)) for b in B.tolist()] for a in A.tolist()]


def l2_distances(A, B):
    return [[math.dist(a, b) for b in B] for a in A]
