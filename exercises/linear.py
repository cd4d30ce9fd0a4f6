"""Linear classifiers.

kNN keeps the whole training set, and searches it for every prediction. The *parametric* approach keeps a fixed
set of numbers instead, the parameters, and can throw the data away once they are learned. The simplest such
model gives each of C classes a *score*, and predicts the class whose score is highest:

    s_c = x . W[:, c] + b[c]        or, for N samples at once,        scores = X @ W + b

Column c of the *weights* W says how much each feature speaks for class c. The *bias* b[c] favours that class
whatever the image. For CIFAR-10 that makes 3,072 * 10 + 10 = 30,730 parameters. Later chapters learn them;
here they are given. (Books often write s = Wx + b for one sample. Their W is ours with rows and columns
exchanged.) There are three ways to look at this model:

- Algebra. It is one matrix product. Even the bias fits in, as the weight of an extra feature that is always 1.
  That is the *bias trick*.
- Templates. A column of W has a weight for every value of an image, so it is itself an image, and the dot
  product measures how well a sample matches it. Each class has only one, so horses that face left and horses
  that face right blur into a horse with two heads.
- Geometry. The points at which two classes tie form a line in two dimensions, a plane in three, and a
  *hyperplane* in general. One class leads on each side. W turns this *decision boundary*, and b shifts it.

Flat boundaries are the model's limit. None separates classes that lie in opposite corners of a square (XOR),
a ring from its centre, or a class of several scattered clusters from what lies between them.

NumPy for this chapter: `A.T` exchanges rows and columns. `np.argmax(A, axis=1)` gives the position of the
largest entry in each row, the first one at a tie. `np.ones((N, 1))` is a column of ones. `np.hstack([A, B])`
joins arrays side by side, and `np.vstack([A, B])` puts B underneath A.
"""

import numpy as np


def linear_scores(X, W, b):
    """The score of every class for every sample.

        scores[i, c] = (sum over d of X[i, d] * W[d, c]) + b[c]

    X: floats (N, D).  W: floats (D, C).  b: floats (C,).  Any of N, D and C may be 1.
    Returns scores: floats (N, C).  Leave the arguments unchanged.

    Example: X = [[1, 2]], W = [[1, 0, -1], [2, 1, 0]] and b = [0, 5, 1] give [[5, 7, 0]].
    """
    raise NotImplementedError  # replace this line with your code


def linear_predict(X, W, b):
    """The class with the highest score, for every sample.

        labels[i] = the c for which scores[i, c] is highest, where scores = X @ W + b

    X: floats (N, D).  W: floats (D, C).  b: floats (C,).  N or D may be 1, and C is at least 2.
    Returns labels: integers (N,), from 0 to C - 1.  Leave the arguments unchanged.

    When classes tie for the highest score, the smallest label wins. All of a sample's scores may be negative.

    Example: X = [[1, 2], [1, 4]], W = [[1, 0, -1], [2, 1, 0]] and b = [0, 5, 1] have the scores
    [[5, 7, 0], [9, 9, 0]], and give [1, 0].
    """
    raise NotImplementedError  # replace this line with your code


def bias_trick(X, W, b):
    """Extend X and W by one feature, so that the scores need no separate bias.

        X1 @ W1 = X @ W + b

    X: floats (N, D).  W: floats (D, C).  b: floats (C,).  Any of N, D and C may be 1.
    Returns (X1, W1): floats (N, D + 1) and floats (D + 1, C).  Leave the arguments unchanged.

    The new feature comes last, and is 1 in every sample. The other features stay as they are, in X1 and in W1.

    Example: X = [[2], [3]], W = [[4, 5]] and b = [6, 7] give X1 = [[2, 1], [3, 1]] and W1 = [[4, 5], [6, 7]].
    """
    raise NotImplementedError  # replace this line with your code


def weight_templates(W, image_shape):
    """Each class's weights, arranged as the image that they are matched against.

        templates[c], flattened in the order of flatten_images, is W[:, c]

    W: floats (D, C).  image_shape: a tuple (height, width, channels), whose product is D.  Any size may be 1.
    Returns templates: floats (C, height, width, channels).  Leave W unchanged.

    The weights keep their values: do not scale them to the range of pixels.

    Example: W = [[1, 5], [2, 6], [3, 7], [4, 8]] and image_shape = (2, 2, 1) give
    templates[0] = [[[1], [2]], [[3], [4]]] and templates[1] = [[[5], [6]], [[7], [8]]].
    """
    raise NotImplementedError  # replace this line with your code


def decision_boundary(W, b, i, j):
    """The hyperplane w . x + c = 0, on which classes i and j have the same score.

    Find the vector w and the number c for which, at every point x,

        w . x + c = s_i - s_j        where s_k = x . W[:, k] + b[k]

    W: floats (D, C).  b: floats (C,).  i, j: different integers from 0 to C - 1, in either order.  D may be 1.
    Returns (w, c): floats (D,), and a number.  Leave W and b unchanged.

    Any non-zero multiple of (w, c) describes the same hyperplane, but only this one counts: it is positive where class
    i leads, and is not scaled to length 1.

    Example: W = [[1, 0, -1], [2, 1, 0]], b = [0, 5, 1], i = 0 and j = 2 give w = [2, 2] and c = -1.
    """
    raise NotImplementedError  # replace this line with your code
