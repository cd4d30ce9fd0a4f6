from collections import Counter


def knn_predict(dists, y_train, k):
    labels = []
    for row in dists:
        counts = Counter(label for _distance, label in sorted(zip(row, y_train, strict=True))[:k])
        labels.append(float(min(counts, key=lambda label: (-counts[label], label))))
    return labels


def nearest_neighbor(dists, y_train):
    return [float(min(zip(row, y_train, strict=True))[1]) for row in dists]


def knn_classify(X_train, y_train, X_test, k, metric="l2"):
    power = {"l1": 1, "l2": 2}[metric]  # the root would not change the order
    dists = [[sum(abs(a - b) ** power for a, b in zip(x, z, strict=True)) for z in X_train] for x in X_test]
    return knn_predict(dists, y_train, k)
