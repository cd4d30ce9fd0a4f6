def mse_loss(m, b, x, y):
    return sum((target - (m * point + b)) ** 2 for point, target in zip(x, y, strict=True)) / len(x)


def mse_gradients(m, b, x, y):
    dm = db = 0
    for point, target in zip(x, y, strict=True):
        residual = target - (m * point + b)
        dm -= 2 / len(x) * point * residual
        db -= 2 / len(x) * residual
    return [dm, db]
