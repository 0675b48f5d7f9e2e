"""The usual mistakes, each an edit to a solution's source, with words that its hint must hold."""

PHI = "np.bincount(x1, weights=y1) / np.bincount(x1)"
GAMMA = "y2 @ x2 / len(y2) - phi[u1] @ u2 / len(u1)"
TWIN = "p + p[parity < 0].min() * parity"
OUTSIDE = "gap - basis @ np.linalg.lstsq(basis, gap, rcond=1e-10)[0]"
CROSS_TERM = "+ 2 * s * np.linalg.norm(outside)"
INVERSE = "np.linalg.pinv(gram, rcond=1e-10) @ np.concatenate(cross)"
STDERR = "paired.std(axis=1, ddof=1) / np.sqrt(paired.shape[1])"
WEIGHTS = "return -r, 1.0"
RHO = "features @ weights"
NORMALISER = "np.logaddexp.reduce(phi_u + psi_u, axis=1).mean()"
LOSS = "normaliser - first - second"

IMPUTED = "np.polyval([weights[3], weights[2], 0], (np.bincount(u1, u2) / np.bincount(u1))[u1])"
OWN_1, OWN_2 = "np.polyval(np.polyfit(x1, y1, 1), u1)", "np.polyval(np.polyfit(x2, y2, 2), u2)"
OWN_BLOCKS = "(np.equal.outer(*2 * [np.arange(len(gram)) < x1.shape[1]]) * gram)"
OWN_FITS = f"np.linalg.pinv({OWN_BLOCKS}) @ np.concatenate(cross)"
STITCH_1 = "gram[: x1.shape[1], : x1.shape[1]] = np.cov(x1.T)"
STITCH_2 = "gram[x1.shape[1] :, x1.shape[1] :] = np.cov(np.vstack([x2, u2]).T)"
MAIN_EFFECTS = "(law * h).sum(1)[:, None] / law.sum(1)[:, None] + (law * h).sum(0) / law.sum(0)"
PLAIN_EFFECTS = "h.mean(1)[:, None] + h.mean(0) - h.mean()"

# (exercise, right code, wrong code, words of the hint)
MISTAKES = [
    (1, INVERSE, OWN_FITS, "counts what they share twice"),
    (1, INVERSE, f"{OWN_FITS} / 2", "averages"),
    (1, INVERSE, f"{OWN_FITS} * (np.arange(len(gram)) < x1.shape[1])", "never used"),
    (1, INVERSE, "np.linalg.inv(gram) @ np.concatenate(cross)", "singular"),
    (1, INVERSE, "np.linalg.solve(gram, np.concatenate(cross))", "singular"),
    (1, "pairs.mean(axis=0)", "0", "Centre the features"),
    (1, "[t1, t2]) - centre", "[t1, t2])", "at test time too"),
    (1, "np.concatenate([y1, y2]).mean() + ", "", "mean of Y is missing"),
    (1, "np.hstack([u1, u2])", "np.hstack([x1, x2])", "rows cannot be matched"),
    (1, "@ weights", "@ weights[:, None]", "spare axis"),
    (1, "np.concatenate(cross)", "np.concatenate(cross[::-1])", "X₁ comes first"),
    (1, "    cross = ", f"    {STITCH_1}\n    cross = ", "stitched"),
    (1, "    cross = ", f"    {STITCH_2}\n    cross = ", "stitched"),
    (2, TWIN, "p", "one direction free"),
    (2, TWIN, "p + 0.05 * parity", "too long"),
    (2, TWIN, "p + 0.001 * parity", "longer step"),
    (2, TWIN, "p + 0.02 * (parity > 0)", "must leave another"),
    (2, TWIN, "p.sum(1)[:, None] * p.sum(0) / p.sum((0, 1))", "independent given Y"),
    (2, TWIN, "np.einsum('iab,cjd,efk->ijk', p, p, p)", "in pairs"),
    (2, TWIN, "p[::-1, ::-1, ::-1]", "any one axis"),
    (3, GAMMA, "y2 @ x2 / len(y2)", "cross-moment of Y and X₂"),
    (3, GAMMA, "(y2 - y2.mean()) @ x2 / len(y2)", "covariance of Y and X₂"),
    (3, GAMMA, "y2 @ x2 / len(y2) - np.mean(y1 * phi[x1])", "slip"),
    (3, "- phi[u1]", "+ phi[u1]", "wrong sign"),
    (3, PHI, "np.polyval(np.polyfit(x1, y1, 1), np.unique(x1))", "straight line"),
    (3, "y2 @ x2", "(y2 - y2.mean()) @ x2", "Centre both"),
    (3, "phi[u1] @", "(phi[u1] - y1.mean()) @", "Centre both"),
    (3, "phi[u1] @ u2", "y2 @ u2", "rows cannot be matched"),
    (
        3,
        GAMMA,
        f"({GAMMA}) @ np.linalg.pinv(np.atleast_2d(np.cov(u2[u1 == 0].T)))",
        "weight on W",
    ),
    (4, CROSS_TERM, "", "pure noise"),
    (4, "+ 2 * s", "- 2 * s", "best case"),
    (4, "+ 2 * s", "+ s", "half"),
    (4, CROSS_TERM, "+ 2 * s**2 * outside @ outside", "not their squares"),
    (4, OUTSIDE, "gap", "must stay orthogonal"),
    (4, "c - (law * rho**2).sum()", "c", "not all of c"),
    (4, OUTSIDE, f"root * (h - ({PLAIN_EFFECTS})).ravel()", "Weight every norm"),
    (4, OUTSIDE, f"root * (h - ({MAIN_EFFECTS}) + (law * h).sum()).ravel()", "both parts together"),
    (5, "average - fusion", "fusion - average", "sign is flipped"),
    (5, STDERR, "paired.std(axis=1)", "spread of single repeats"),
    (5, "np.sqrt(paired.shape[1])", "paired.shape[1]", "square root"),
    (5, STDERR, "np.sqrt((fusion.var(1) + average.var(1)) / fusion.shape[1])", "same draws"),
    (5, STDERR, f"2 * {STDERR}", "not two"),
    (5, "gain > 2 * stderr", "gain > 0", "less than two standard errors"),
    (5, "ahead[i:].all()", "ahead[i]", "falls behind again"),
    (5, "(n for i, n", "(i for i, n", "position"),
    (5, "default=np.inf", "default=labels[-1]", "np.inf"),
    (6, WEIGHTS, "return 1, 1", "agree"),
    (6, WEIGHTS, "return 0, 1", "weight of its own"),
    (6, WEIGHTS, "return 1, -r", "tie"),
    (6, WEIGHTS, "return -r / 10, 0.1", "less than 0.01"),
    (6, WEIGHTS, "return -abs(r), 1", "negative r"),
    (6, WEIGHTS, "return -2, 0.1", "proportion"),
    (7, RHO, f"features[:, :2] @ weights[:2] + {IMPUTED}", "not the inputs"),
    (7, RHO, "np.polyval(np.polyfit(u1, features @ weights, 1), u1)", "by a line"),
    (7, RHO, "features[:, :2] @ weights[:2] + features[:, 2:].mean(0) @ weights[2:]", "given x₁"),
    (7, RHO, "features[:, :2] @ weights[:2]", "φ alone"),
    (7, RHO, f"({PHI})[u1]", "mean label"),
    (7, RHO, f"{OWN_1} + {OWN_2} - y1.mean()", "one joint system"),
    (
        7,
        RHO,
        "features[:, :3] @ np.linalg.solve((features.T @ features)[:3, :3] / len(u1), cross[:3])",
        "x₂² too",
    ),
    (7, "y2 * x2)", "y1 * x2)", "rows cannot be matched"),
    (8, "centred / counts", "centred / len(table)", "fills the gaps"),
    (8, "covariance[:-1, :-1]", "np.diag(np.diag(covariance)[:-1])", "own slopes"),
    (8, "table - np.nanmean(table, axis=0)", "table", "Centre each column"),
    (8, "shown.T @ shown", "np.maximum(shown.T @ shown, 1)", "not zero"),
    (8, "np.nan_to_num(table - np.nanmean(table, axis=0))", "table", "show both"),
    (
        9,
        NORMALISER,
        "sum(np.logaddexp.reduce(f, axis=1).mean() for f in (phi1, psi2))",
        "own losses",
    ),
    (9, NORMALISER, "np.log(np.exp(np.clip(phi_u + psi_u, -700, 700)).sum(1)).mean()", "overflows"),
    (9, LOSS, f"-({LOSS})", "likelihood"),
    (9, LOSS, f"({LOSS}) / np.log(2)", "natural"),
    (9, LOSS, "normaliser - first", "missing"),
    (9, LOSS, "normaliser - second", "other labeled set"),
    (9, LOSS, "normaliser - (first + second) / 2", "do not average"),
    (9, LOSS, "normaliser + first + second", "subtract"),
    (9, "phi_u + psi_u", "phi1 + psi2", "rows cannot be matched"),
]

# Other sound ways to the same answers, which must pass too: (exercise, one way, another way).
VARIANTS = [
    (1, "(pairs - centre).T @ (pairs - centre) / len(pairs)", "np.cov(pairs.T)"),
    (1, INVERSE, "np.linalg.lstsq(gram, np.concatenate(cross))[0]"),
    (1, ", rcond=1e-10", ""),
    (1, "np.concatenate([y1, y2]).mean()", "y1.mean()"),
    (1, "centre = pairs.mean(axis=0)", "centre = pairs.mean(axis=0); x1 -= x1.mean(axis=0)"),
    (2, TWIN, "(p - 0.0125 * parity).tolist()"),
    (3, GAMMA, "np.cov(y2, x2.T)[0, 1:] - np.cov(phi[u1], u2.T)[0, 1:]"),
    (4, ", rcond=1e-10", ""),
    (5, ", ddof=1", ""),
    (6, WEIGHTS, "return np.array([2 * r, -2])"),
    (7, "y1.mean()", "y2.mean()"),
    (7, "np.mean(y1 * x1)", "np.cov(x1, y1)[0, 1] + x1.mean() * y1.mean()"),
    (8, "centred / counts", "centred / (counts - 1)"),
]
