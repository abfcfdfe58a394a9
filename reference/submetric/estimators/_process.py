"""The default regressor: a Gaussian process with a length scale for each feature.

scikit-learn can tune the same kernel, but its gradient holds several arrays of n x n x features
numbers, over 1 GiB at 1,000 answers on 46 features. The one here needs n x n.
"""

from typing import Self

import numpy as np
from scipy.linalg import cho_solve, cholesky, lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import gen_batches

from submetric.tsepenekas.bulk import Floats

_TUNING_ROWS, _STEPS = 1000, 25
_LENGTHS, _NOISE = np.log([1e-2, 1e3]), np.log([1e-8, 1e2])


class MaternProcess(RegressorMixin, BaseEstimator):
    """Matern 5/2, tuned by marginal likelihood on up to 1,000 rows and conditioned on all."""

    def fit(self, X: Floats, y: Floats) -> Self:
        self.scaler_ = MinMaxScaler().fit(X)
        rows, width = self.scaler_.transform(X), X.shape[1]
        logs = np.log([*[np.sqrt(width)] * width, 1e-2])
        some = np.linspace(0, len(y) - 1, min(len(y), _TUNING_ROWS)).round().astype(int)
        if np.ptp(y[some]) > 0:
            logs = minimize(
                misfit,
                logs,
                args=(rows[some], (y[some] - y.mean()) / y.std()),
                jac=True,
                method="L-BFGS-B",
                bounds=[*[_LENGTHS] * width, _NOISE],
                options={"maxiter": _STEPS},
            ).x
        self.process_ = GaussianProcessRegressor(
            Matern(np.exp(logs[:-1]), nu=2.5),
            alpha=np.exp(logs[-1]),
            optimizer=None,
            normalize_y=True,
        ).fit(rows, y)
        return self

    def predict(self, X: Floats) -> Floats:
        rows = self.scaler_.transform(X)
        return np.concatenate([self.process_.predict(rows[b]) for b in gen_batches(len(X), 1000)])


def misfit(logs: Floats, X: Floats, y: Floats) -> tuple[float, Floats]:
    """Minus the log marginal likelihood per row, up to a constant; and its gradient.

    `logs` holds the logarithms of the length scales, and last that of noise over signal. The
    signal's variance is set to its best value, which has a closed form.
    """
    size, noise = len(y), np.exp(logs[-1])
    scaled = X / np.exp(logs[:-1])
    r = np.sqrt(5) * cdist(scaled, scaled)
    decay = np.exp(-r)
    kernel = (1 + r + r * r / 3) * decay
    kernel.flat[:: size + 1] += noise
    factor = cholesky(kernel.T, lower=True, overwrite_a=True, check_finite=False)
    weights = cho_solve((factor, True), y, check_finite=False)
    signal = y @ weights / size
    value = np.log(signal) / 2 + np.log(factor.diagonal()).mean()

    # The gradient is the sum of (K^-1 - w w' / signal) * dK over 2 n. For a length scale, dK is
    # 5/3 (1 + r) exp(-r) times the squared difference in its feature, which expands to products.
    half = lapack.dpotri(factor, lower=True, overwrite_c=True)[0]
    residual = half + np.tril(half, -1).T - np.outer(weights, weights / signal)
    slope = residual * (1 + r) * decay
    lengths = 10 / 3 * (slope.sum(axis=1) @ scaled**2 - (scaled * (slope @ scaled)).sum(axis=0))
    return float(value), np.append(lengths, noise * residual.trace()) / (2 * size)
