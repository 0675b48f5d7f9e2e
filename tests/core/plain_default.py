"""The default estimator as docs/method.md states it: slow, with explicit inverses, for one output.

It shares no code with the core, and writes every constant out. It is given the classes' columns.
"""

import numpy as np
from numpy.linalg import inv, matrix_power, slogdet
from scipy.linalg import block_diag
from scipy.special import softmax
from sklearn.linear_model import RidgeCV

STRAIGHT, CURVED, RANK, WAVE, KERNEL = range(5)
PENALTIES = np.logspace(6, -4, 21)
SCALES = {0.03: -1.5, 0.1: -0.5, 0.25: 0, 0.5: 0, 1: 0, 2: -0.5, 5: -1, 1e4: -20}


def guess(seen, hidden):
    """Ridge from centred pairs, averaged over the penalties by evidence."""
    fits, evidence = [], []
    for penalty in PENALTIES:
        precision = seen.T @ seen + penalty * np.eye(seen.shape[1])
        fits.append(inv(precision) @ seen.T @ hidden)
        residual = np.sum(hidden * (hidden - seen @ fits[-1]))
        evidence.append(-slogdet(precision / penalty)[1] - (len(seen) - 1) * np.log(residual))
    return np.tensordot(softmax(np.array(evidence) * hidden.shape[1] / 2), fits, 1)


def own_fit(x, y, caution):
    """One centred set's noise variance and hat matrix, by Bayesian ridge."""
    lacking = max(8 - len(y), 0)
    freedom, found = len(y) + 1 + lacking, []
    for ratio in (0.03, 0.1, 0.3, 1, 3, 10, 30, 300, 1e5):
        covariance = np.eye(len(y)) + x @ x.T * ratio * len(y) / np.sum(x * x)
        residual = y @ inv(covariance) @ y + 0.4 + lacking
        evidence = -(slogdet(covariance)[1] + freedom * np.log(residual)) / 2
        evidence -= caution * np.log(1 + ratio)
        found.append((evidence, residual / freedom, np.eye(len(y)) - inv(covariance)))
    evidence, noises, hats = map(np.array, zip(*found, strict=True))
    return softmax(evidence) @ noises, np.tensordot(softmax(evidence), hats, 1)


class Plain:
    def __init__(self, labeled, pairs, kinds):
        """`labeled` is [(a, y), (b, y)], `pairs` is (a, b), and `kinds` has one entry a column."""
        self.labeled, self.kinds, self.count = labeled, kinds, len(pairs[0])
        self.first = np.arange(len(kinds)) < pairs[0].shape[1]
        self.centre = np.hstack(pairs).mean(axis=0)
        self.pairs = np.hstack(pairs) - self.centre
        self.gram = self.pairs.T @ self.pairs / self.count
        y = np.concatenate([y for _, y in labeled])
        self.mean, self.spread = y.mean(), y.std()
        ordered, inwards = np.sort(y - self.mean) / self.spread, int(0.6 * len(y) ** 0.5)
        median = np.median(ordered)
        low = median - 1.1 * max(median - ordered[inwards], ordered[-1] - median)
        high = median + 1.1 * max(ordered[-1 - inwards] - median, median - ordered[0])
        self.fences = low, high
        self.sets = [
            self.regression(*labeled[0], self.first),
            self.regression(*labeled[1], ~self.first),
        ]

        rows, targets, weights = (np.concatenate([s[k] for s in self.sets]) for k in "xyw")
        targets = targets - targets.mean()
        self.x_mean, self.y_mean = weights @ rows / weights.sum(), weights @ targets / weights.sum()
        rows = rows - self.x_mean
        self.precision = rows.T @ (weights[:, None] * rows) + sum(s["tails"] for s in self.sets)
        self.information = rows.T @ (weights * (targets - self.y_mean))
        self.weight = weights.sum()

    def regression(self, x, y, seen):
        x, y, count = x - self.centre[seen], (y - self.mean) / self.spread, len(y)
        lift = np.eye(len(seen))[seen]
        lift[:, ~seen] = self.guess(seen)
        centred, caution = x - x.mean(axis=0), 3 * (WAVE in self.kinds)
        if caution:
            hat = own_fit(centred, y - y.mean(), caution)[1] + 1 / count
            left_out = (y - hat @ y) / (1 - np.diag(hat))
            fenced = y if np.mean(left_out**2) < 0.3 * y.var() else np.clip(y, *self.fences)
            noise, hat = own_fit(centred, fenced - fenced.mean(), caution)
            fitted = hat @ fenced
            fitted, bound = fitted + fenced.mean(), max(0.8 * count**0.25, 2) * noise**0.5
            y = fitted + np.clip(y - fitted, -bound, bound)
        noise, _ = own_fit(centred, y - y.mean(), caution)
        if caution:
            whole = (count * y.var() + 0.4) / (count + 1)
            noise /= min(whole, 1) ** ((noise / whole) ** 2)
        effective = count / (1 + 0.3 * count / self.count)
        weight = effective / count / noise
        least = count * np.diag(self.gram)[seen] / 2 * np.exp(-3 * (2 / count) ** 0.5)
        shortfall = np.maximum(least - (x * x).sum(axis=0), 0)
        return {
            "x": x @ lift,
            "y": y,
            "w": np.full(count, weight),
            "tails": weight * lift.T @ np.diag(2 * shortfall) @ lift,
            "noise": noise,
            "count": effective,
            "missed": np.outer(~seen, ~seen) * (self.gram - self.gram[:, seen] @ lift),
            "speaks": count >= 8,
        }

    def guess(self, seen):
        x, hidden = self.pairs[:, seen], self.pairs[:, ~seen]
        plain, straight = self.kinds[seen] < WAVE, self.kinds[~seen] == STRAIGHT
        if plain.all():
            return guess(x, hidden)
        full, hidden = guess(x, hidden), hidden[:, straight]
        curved, line = full[:, straight], np.eye(len(plain))[:, plain] @ guess(x[:, plain], hidden)
        left, left_by_line = (np.sum(hidden * (hidden - x @ g), axis=0) for g in (curved, line))
        if max(left_by_line / left - 1) <= 1.5 * np.sum(~plain) / self.count:
            full[:, straight] = line
        return full

    def agreement(self, slopes):
        sets = [
            (s["count"], s["noise"], slopes @ s["missed"] @ slopes)
            for s in self.sets
            if s["speaks"]
        ]
        common = np.average([v - m for _, v, m in sets], weights=[n / v**2 for n, v, _ in sets])
        variances = [max(common, 1e-12) + m for _, _, m in sets]
        return sum(
            -n / 2 * (np.log(w) + v / w) for (n, v, _), w in zip(sets, variances, strict=True)
        )

    def average(self, shapes):
        found = []
        for shape, log_weight in shapes:
            for scale, log_prior in SCALES.items():
                prior = shape * scale * self.weight / np.trace(shape @ self.precision)
                grown = np.eye(len(prior)) + prior @ self.precision
                slopes = np.linalg.solve(grown, prior @ self.information)
                evidence = (slopes @ self.information - slogdet(grown)[1]) / 2
                found.append((evidence + self.agreement(slopes) + log_prior + log_weight, slopes))
        return softmax([evidence for evidence, _ in found]) @ [slopes for _, slopes in found]

    def shapes(self):
        kinds, plain = self.kinds, np.diag(1.0 * (self.kinds < WAVE))
        gram, noises = plain @ self.gram @ plain, [s["noise"] for s in self.sets]
        trust = min(noises) / np.where(self.first, *noises)
        own = (gram[np.ix_(k, k)] + 0.1 * np.eye(k.sum()) for k in (self.first, ~self.first))
        whitening = block_diag(*map(inv, own))
        shared = np.outer(trust, trust) * (matrix_power(whitening @ gram, 8) @ whitening)
        lopsided = np.where(trust == 1, 1, 0.02)
        shapes = [(plain, 0), (gram @ gram, 0), (shared, 0.7), (plain * lopsided, 0)]
        if CURVED in kinds or RANK in kinds:
            shapes.append((plain * np.where(kinds == STRAIGHT, 1, 0.01), 0))
        if WAVE in kinds:
            slight, full = np.array([[1, 1, 1, 0.1, 0], [1, 1, 1, 0.5, 0.8]])[:, kinds]
            shapes += [(np.diag(v), -2) for v in (slight, full * lopsided, full)]
        return shapes

    def posterior_mean(self):
        kinds, shapes = self.kinds, self.shapes()
        slopes = self.average(shapes)
        floors = [0.05 * np.mean(slopes[kinds == kind] ** 2) for kind in kinds]
        sparse = self.average([(np.diag(slopes**2 + floors), 0)])
        straight = slopes[kinds == STRAIGHT]
        kurtosis = (len(straight) + 2) / 3 * np.sum(straight**4) / np.sum(straight**2) ** 2
        slopes = slopes + min(0.22 * kurtosis**1.5, 0.9) * (sparse - slopes)
        if RANK in kinds:
            skew = np.diag(self.gram)[kinds == RANK].mean() ** 0.5
            slopes = slopes + 0.35 * skew * (self.average(shapes[-1:]) - slopes)
        return slopes

    def predict(self, a, b):
        slopes = self.posterior_mean()
        standardised = self.y_mean + (np.hstack([a, b]) - self.centre - self.x_mean) @ slopes
        posterior = self.mean + self.spread * standardised

        fits = [RidgeCV(PENALTIES).fit(x, y) for x, y in self.labeled]
        parts = [
            self.pairs[:, k] @ f.coef_ for k, f in zip((self.first, ~self.first), fits, strict=True)
        ]
        overlap = np.cov(parts) / np.trace(np.cov(parts)) * 2
        noise = 4 * (0.2**2 + 2.5 / self.count)
        surprise = np.diag(overlap) - overlap @ [0.5, 0.5]
        mix = 0.5 + overlap @ inv(overlap @ overlap + noise * np.eye(2)) @ surprise
        own = self.mean + mix @ [
            f.predict(x) - self.mean for f, x in zip(fits, (a, b), strict=True)
        ]

        gram = self.gram[np.ix_(self.kinds < WAVE, self.kinds < WAVE)]
        directions = np.trace(gram) ** 2 / np.trace(gram @ gram)
        share = max(1 / (1 + (self.count / 10 / directions) ** 3) - 0.01, 0)
        return (1 - share) * posterior + share * own
