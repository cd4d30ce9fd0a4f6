"""Images as data.

A colour image is a grid of pixels, each with three *channels*: red, green and blue, from 0 to 255. So it is
an array of integers with three axes, (height, width, 3). An array with any number of axes is called a *tensor*.
CIFAR-10, the data set of this course, has 50,000 training and 10,000 test images in 10 classes. Each is
32 x 32 x 3 = 3,072 numbers, and has a *label* from 0 to 9 that names its class.

You see a cat; the program sees 3,072 numbers. That is the *semantic gap*. Every one of the numbers can change
while the cat stays a cat: with the viewpoint, the illumination, a cluttered background, something in front
(occlusion), the pose (deformation), or the breed (intraclass variation). Context misleads too: stripes of
shadow do not make a tiger. Nobody can write rules for all that, and then again for every other class. So we

    1. collect images with their labels,
    2. train a classifier on most of them, the *training set*,
    3. evaluate it on the rest, the *test set*, which stands for images that it has never seen.

This chapter prepares the data for step 2, and does the counting for step 3. Classifiers take a matrix X with a
row for each image, or *sample*, and a column for each of its D values, or *features*. They learn more easily
when the features are centred on 0. Like anything else that is learned, the centre must come from the training
set alone.

NumPy for this chapter:

    a.reshape(2, 6)     the same values in the same order, in a new shape; one size may be -1, for "the rest"
    a.astype(float)     a copy of another type. Images come as uint8, in which 3 - 5 wraps around to 254
    X.mean(axis=0)      the mean of each column; axis=1 gives that of each row, and no axis that of everything
    X - v               for shapes (N, D) and (D,), subtracts v from every row. This is called *broadcasting*
    a == b              True or False for each position; in arithmetic they count as 1 and 0
"""

import numpy as np


def flatten_images(images):
    """Turn each image into one row of floats.

        X[n, (h * W + w) * C + c] = images[n, h, w, c]

    That is reading order: row by row and pixel by pixel, with each pixel's channels side by side.

    images: (N, H, W, C), from 0 to 255; usually uint8, but sometimes floats.  Any of the sizes may be 1, and
    the number of channels C need not be 3.
    Returns X: floats (N, H * W * C).  Leave images unchanged.

    The values stay as they are, with no scaling. The type is graded: X must not be uint8.

    Example: one image of 1 x 2 pixels, [[[[1, 2, 3], [4, 5, 6]]]], gives [[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]].
    """
    raise NotImplementedError  # replace this line with your code


def center_data(X_train, X_test):
    """Subtract the mean training image from every image of both sets.

        mean[d]     = (sum over i of X_train[i, d]) / N
        train[i, d] = X_train[i, d] - mean[d]
        test[i, d]  = X_test[i, d] - mean[d]

    X_train: floats (N, D).  X_test: floats (M, D).  Any of N, M and D may be 1.
    Returns (train, test): floats (N, D) and floats (M, D).  Leave X_train and X_test unchanged.

    The test set has no share in the mean, and nothing is scaled.

    Example: X_train = [[1, 10], [3, 30]] and X_test = [[5, 5]] have mean = [2, 20], and give
    train = [[-1, -10], [1, 10]] and test = [[3, -15]].
    """
    raise NotImplementedError  # replace this line with your code


def accuracy(y_pred, y_true):
    """The fraction of predicted labels that are right.

        accuracy = (the number of i for which y_pred[i] equals y_true[i]) / N

    y_pred, y_true: integers (N,), 0 or more, of any size.  N is at least 1.
    Returns accuracy: a number from 0 to 1, not a percentage, and not rounded.  Leave the arguments unchanged.

    Example: y_pred = [0, 2, 1, 1] and y_true = [0, 1, 1, 1] give 0.75.
    """
    raise NotImplementedError  # replace this line with your code
