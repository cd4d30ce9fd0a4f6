def flatten_images(images):
    return [[float(value) for row in image for pixel in row for value in pixel] for image in images]


def center_data(X_train, X_test):
    means = [sum(column) / len(column) for column in zip(*X_train, strict=True)]
    return [[[value - mean for value, mean in zip(row, means, strict=True)] for row in X] for X in (X_train, X_test)]


def accuracy(y_pred, y_true):
    wrong = [i for i in range(len(y_true)) if y_pred[i] != y_true[i]]
    return 1 - len(wrong) / len(y_true)
