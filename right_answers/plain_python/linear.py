def linear_scores(X, W, b):
    return [[sum((x[d] * W[d][c] for d in range(len(W))), b[c]) for c in range(len(b))] for x in X]


def linear_predict(X, W, b):
    return [row.index(max(row)) for row in linear_scores(X, W, b)]


def bias_trick(X, W, b):
    return [[*x, 1] for x in X], [*map(list, W), list(b)]


def weight_templates(W, image_shape):
    height, width, channels = image_shape
    templates = []
    for column in zip(*W, strict=True):
        weights = iter(column)
        templates.append([[[next(weights) for _ in range(channels)] for _ in range(width)] for _ in range(height)])
    return templates


def decision_boundary(W, b, i, j):
    return [[row[i] - row[j] for row in W], float(b[i] - b[j])]
