"""Slow, plain likelihoods: full transition matrices and textbook pruning, in logarithms."""

from itertools import combinations

import numpy as np
from scipy import integrate, stats
from scipy.special import logsumexp


def transition_matrix(generator, length):
    """exp(Qt) from a series with no negative term, so that tiny entries keep their digits."""
    speed = -generator.diagonal().min() * length
    squarings = max(0, int(np.ceil(np.log2(max(speed, 1e-300)))) + 1)
    shifted = (generator * length + speed * np.eye(len(generator))) / 2**squarings
    term = matrix = np.eye(len(generator))
    for order in range(1, 30):
        term = term @ shifted / order
        matrix = matrix + term
    for _ in range(squarings):
        matrix = matrix / matrix.sum(axis=1, keepdims=True)
        matrix = matrix @ matrix
    return matrix / matrix.sum(axis=1, keepdims=True)


def reversible_generator(exchange, frequencies):
    generator = exchange * frequencies
    np.fill_diagonal(generator, 0)
    np.fill_diagonal(generator, -generator.sum(axis=1))
    return generator / -(frequencies @ generator.diagonal())


def gamma_rates(alpha):
    """Each quartile's mean, by integrating the quantile function."""
    if alpha is None:
        return [1.0]
    quantile = stats.gamma(alpha, scale=1 / alpha).ppf
    means = [
        4 * integrate.quad(quantile, start, start + 0.25, epsabs=0, epsrel=1e-11)[0]
        for start in (0, 0.25, 0.5)
    ]
    return [*means, 4 - sum(means)]


def site_log_likelihoods(tree, tips, generator, frequencies, rates=(1.0,)):
    """`tips` maps each name to an array of shape (sites, states)."""
    by_rate = []
    for rate in rates:
        partials = [tips.get(label, 1.0) for label in tree.labels]
        log_scale = 0.0
        for node in range(len(partials) - 1, 0, -1):
            matrix = transition_matrix(generator, rate * tree.lengths[node])
            joined = partials[tree.parents[node]] * (partials[node] @ matrix.T)
            largest = joined.max(axis=1)
            partials[tree.parents[node]] = joined / largest[:, None]
            log_scale = log_scale + np.log(largest)
        by_rate.append(log_scale + np.log(partials[0] @ frequencies))
    return logsumexp(by_rate, axis=0) - np.log(len(rates))


def cells_of(data):
    """For each concept, its classes and each language's set of them, from the words alone."""
    cells = {concept.id: {each.id: set() for each in data.languages} for concept in data.concepts}
    for word in data.words:
        if word.concept in cells and word.language in cells[word.concept]:
            cells[word.concept][word.language].add(word.cognate_class)
    return [(concept.classes, cells[concept.id]) for concept in data.concepts]


def binary_log_likelihood(data, tree, pi_1, alpha=None, ascertained=False):
    frequencies = np.array([1 - pi_1, pi_1])
    generator, rates = reversible_generator(np.ones((2, 2)), frequencies), gamma_rates(alpha)
    columns = [(label, cells) for classes, cells in cells_of(data) for label in classes]

    def score(is_present):
        tips = {
            name: np.array(
                [
                    np.eye(2)[int(is_present(label, cells[name]))] if cells[name] else np.ones(2)
                    for label, cells in columns
                ]
            )
            for name in tree.tip_names
        }
        return site_log_likelihoods(tree, tips, generator, frequencies, rates)

    total = score(lambda label, cell: label in cell).sum()
    if ascertained:
        total -= np.log(-np.expm1(score(lambda label, cell: False))).sum()
    return total


def subsets(kappa):
    """The bit-vector states in order, as sets of class positions."""
    return [
        frozenset(position for position in range(kappa) if value >> (kappa - 1 - position) & 1)
        for value in range(1, 2**kappa)
    ]


def paper_model(model, kappa, parameters):
    """The rate matrix and frequencies, straight from the paper's definitions."""
    states = subsets(kappa)

    def bits(state):
        return "".join(str(int(position in state)) for position in range(kappa))

    def frequency(state):
        return (
            1
            if model == "MK"
            else parameters[f"pi_{bits(state) if model == 'GTR' else len(state)}"]
        )

    def exchange(one, other):
        if one == other or model == "MK":
            return 1
        if model == "GTR":
            return parameters["lambda_" + "_".join(sorted([bits(one), bits(other)]))]
        if len(one ^ other) > 1:
            return parameters["lambda_0"] if model == "COGs" else 0
        return parameters["lambda_plus" if model == "COGs" else f"lambda_{len(one & other)}"]

    frequencies = np.array([frequency(state) for state in states], float)
    frequencies /= frequencies.sum()
    rates = np.array([[exchange(one, other) for other in states] for one in states], float)
    return reversible_generator(rates, frequencies), frequencies


def bitvector_log_likelihood(data, tree, model, kappa, parameters):
    concepts = [(classes, cells) for classes, cells in cells_of(data) if len(classes) == kappa]
    tips = {
        name: np.array(
            [
                [
                    cells[name] in (set(), {classes[each] for each in state})
                    for state in subsets(kappa)
                ]
                for classes, cells in concepts
            ],
            float,
        )
        for name in tree.tip_names
    }
    return site_log_likelihoods(tree, tips, *paper_model(model, kappa, parameters)).sum()


def whole_model(kappa, rho0, gamma, delta, f=0.0):
    """The states, the dense rate matrix and the frequencies of one concept."""
    states = [frozenset(each) for size in (1, 2) for each in combinations(range(kappa), size)]
    speed, odds = (kappa - 1) ** gamma, rho0 * (kappa - 1) ** delta
    gain = 2 * speed * (1 - f)

    def rate(source, target):
        if len(source) == 2:
            return gain / (2 * odds) if target < source else 0
        if len(target) == 2:
            return gain / (kappa - 1) if source < target else 0
        return speed * f / (kappa - 1) if source != target else 0

    generator = np.array([[rate(source, target) for target in states] for source in states])
    generator -= np.diag(generator.sum(axis=1))
    shares = [1 / kappa if len(state) == 1 else odds / (len(states) - kappa) for state in states]
    return states, generator, np.array(shares) / (1 + odds)


def whole_log_likelihood(data, tree, alpha=None, **parameters):
    total, rates = 0.0, gamma_rates(alpha)
    for classes, cells in cells_of(data):
        if len(classes) < 2:
            continue
        states, generator, frequencies = whole_model(len(classes), **parameters)

        def allows(cell, state, classes=classes):
            named = {classes[each] for each in state}
            return not cell or named == cell or (len(named) == 2 and named < cell)

        tips = {
            name: np.array([[allows(cells[name], state) for state in states]], float)
            for name in tree.tip_names
        }
        total += site_log_likelihoods(tree, tips, generator, frequencies, rates)[0]
    return total


def count_changes(tree, cells):
    """Parsimony by Sankoff's recursion. `cells` maps each name to its binary row."""
    costs = [
        np.where([cells[label] == 1, cells[label] == 0], np.inf, 0) if label else 0
        for label in tree.labels
    ]
    for node, parent in tree.branches_upwards():
        costs[parent] = costs[parent] + np.minimum(costs[node], costs[node][::-1] + 1)
    return costs[0].min(axis=0).sum()
