import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from eyesign.models.landmarks.gp import Kernel, Processes, learn_kernel


def examples(seed, count=120):
    rng = np.random.default_rng(seed)
    features = rng.random((count, 5), np.float32)
    offsets = 4 * np.sin(3 * features[:, :2] + features[:, 2:4]) + rng.normal(0, 0.6, (count, 2))
    return features, offsets.astype(np.float32)


@pytest.mark.parametrize("places", [1, 7])
def test_means_and_variances_match_scikit_learn(places):
    kernels = [Kernel(0.5, 9, 0.1), Kernel(1.3, 30, 0.02)]
    processes = Processes(np.array(kernels), examples=120, features=5)
    for index in range(2):
        processes.fit(index, *examples(99))
        processes.fit(index, *examples(index))
    asked = np.random.default_rng(5).random((2, places, 5), np.float32)
    covariances = processes.covariances(asked)
    means, variances = processes.means(covariances), processes.variances(covariances)
    np.testing.assert_allclose(processes.variances(covariances, np.s_[1:]), variances[1:], 1e-5)

    for index, (length, signal, noise) in enumerate(kernels):
        reference = GaussianProcessRegressor(
            ConstantKernel(signal) * RBF(length), alpha=signal * noise, optimizer=None
        ).fit(*examples(index))
        mean, deviation = reference.predict(asked[index], return_std=True)
        np.testing.assert_allclose(means[index], mean.reshape(-1, 2), atol=2e-3)
        np.testing.assert_allclose(variances[index], deviation.reshape(-1, 2)[:, 0] ** 2, rtol=5e-3)


def test_learned_hyperparameters_are_as_likely_as_scikit_learns():
    features, offsets = examples(0)
    reference = GaussianProcessRegressor(ConstantKernel() * RBF() + WhiteKernel())
    reference.fit(features.astype(float), offsets.astype(float))
    length, signal, noise = learn_kernel(features, offsets)

    ours = reference.log_marginal_likelihood(np.log([signal, length, signal * noise]))
    assert ours == pytest.approx(reference.log_marginal_likelihood_value_, abs=0.3)


def test_repeated_examples_still_give_finite_answers():
    features, offsets = (np.repeat(array[:3], 40, axis=0) for array in examples(0))
    processes = Processes(np.array([learn_kernel(features, offsets)]), 120, 5)
    processes.fit(0, features, offsets)
    means = processes.means(processes.covariances(features[None, :1]))
    np.testing.assert_allclose(means[0, 0], offsets[0], atol=0.05)
