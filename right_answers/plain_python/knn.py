from collections import Counter


def knn_predict(dists, y_train, k):
    labels = []
    for row in dists:
        counts = Counter(label for _distance, label in sorted(zip(row, y_train, strict=True))[:k])
        labels.append(float(min(counts, key=lambda label: (-counts[label], label))))
    return labels
