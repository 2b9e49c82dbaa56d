"""A naive Bayes program that passes `nbref validate`. Put your classifier in `posterior`."""

import json
import math
import statistics
import sys

KERNELS = {
    "epanechnikov": lambda r: max(1 - r * r, 0),
    "quartic": lambda r: max(1 - r * r, 0) ** 2,
    "triangular": lambda r: max(1 - r, 0),
    "rectangular": lambda r: float(r <= 1),
    "gaussian": lambda r: math.exp(-r * r / 2),
}


def log(p):
    return math.log(p) if p > 0 else -math.inf


def column(rows, k):
    return [row[k] for row in rows if row[k] is not None]


# Each model yields ln P(x_k | c) for every factor, from the class's rows and from all rows.
def multinomial(query, own, everyone, alpha):
    vocabulary = {word for message in everyone for word in message}
    words = [word for message in own for word in message]
    for word in query:
        if word in vocabulary:
            yield log((words.count(word) + alpha) / (len(words) + alpha * len(vocabulary)))


def bernoulli(query, own, everyone, alpha):
    for word in {word for message in everyone for word in message}:
        p = (sum(word in message for message in own) + alpha) / (len(own) + 2 * alpha)
        yield log(p if word in query else 1 - p)


def categorical(query, own, everyone, alpha):
    for k, value in enumerate(query):
        known, cells = set(column(everyone, k)), column(own, k)
        if value in known:
            yield log((cells.count(value) + alpha) / (len(cells) + alpha * len(known)))


def gaussian(query, own, everyone, ddof):
    for k, x in enumerate(query):
        if x is not None:
            cells = column(own, k)
            mean = statistics.fmean(cells)
            variance = sum((cell - mean) ** 2 for cell in cells) / (len(cells) - ddof)
            yield -((x - mean) ** 2) / (2 * variance) - log(2 * math.pi * variance) / 2


def parzen(query, own, everyone, window, kernel, form):
    columns = range(len(query))
    for part in [columns] if form == "radial" else [[k] for k in columns]:
        distances = [math.hypot(*(query[k] - row[k] for k in part)) for row in own]
        yield log(sum(KERNELS[kernel](d / window) for d in distances) / len(own))


MODELS = {f.__name__: f for f in (multinomial, bernoulli, categorical, gaussian, parzen)}


def posterior(model, settings, train, query):
    """{class: probability}, or None if every score is 0."""
    everyone, scores = [row["x"] for row in train], {}
    for label in {row["y"] for row in train}:
        own = [row["x"] for row in train if row["y"] == label]
        factors = MODELS[model](query, own, everyone, **settings)
        scores[label] = log(len(own) / len(train)) + sum(factors)
    best = max(scores.values())
    if best == -math.inf:
        return None
    weights = {label: math.exp(score - best) for label, score in scores.items()}
    return {label: weight / sum(weights.values()) for label, weight in weights.items()}


def errors(settings, train):
    """Leave-one-out. A tie or an empty window is an error."""
    count = 0
    for i, row in enumerate(train):
        chances = posterior("parzen", settings, train[:i] + train[i + 1 :], row["x"]) or {}
        count += [c for c in chances if chances[c] == max(chances.values())] != [row["y"]]
    return count


def answer(case):
    model, settings, train = case["model"], case["settings"], case["train"]
    if case["task"] == "loo":
        return {"errors": [errors({**settings, "window": h}, train) for h in case["windows"]]}
    return {"posteriors": [posterior(model, settings, train, x) for x in case["queries"]]}


if __name__ == "__main__":
    for case in map(json.loads, sys.stdin):
        print(json.dumps({"id": case["id"], **answer(case)}))
