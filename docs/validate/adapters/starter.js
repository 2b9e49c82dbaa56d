// A naive Bayes program that passes `nbref validate`. Put your classifier in `posterior`.
const sum = (xs) => xs.reduce((a, b) => a + b, 0);
const count = (xs, x) => xs.filter((other) => other === x).length;
const column = (rows, k) => rows.map((row) => row[k]).filter((x) => x !== null);

const kernels = {
  epanechnikov: (r) => Math.max(1 - r * r, 0),
  quartic: (r) => Math.max(1 - r * r, 0) ** 2,
  triangular: (r) => Math.max(1 - r, 0),
  rectangular: (r) => (r <= 1 ? 1 : 0),
  gaussian: (r) => Math.exp((-r * r) / 2),
};

// Each model gives ln P(x_k | c) for every factor, from the class's rows and from all rows.
const models = {
  multinomial(query, own, all, { alpha }) {
    const vocabulary = new Set(all.flat()), words = own.flat();
    return query
      .filter((word) => vocabulary.has(word))
      .map((w) => Math.log((count(words, w) + alpha) / (words.length + alpha * vocabulary.size)));
  },
  bernoulli: (query, own, all, { alpha }) =>
    [...new Set(all.flat())].map((word) => {
      const p = (own.filter((m) => m.includes(word)).length + alpha) / (own.length + 2 * alpha);
      return Math.log(query.includes(word) ? p : 1 - p);
    }),
  categorical: (query, own, all, { alpha }) =>
    query.map((value, k) => {
      const known = new Set(column(all, k)), cells = column(own, k);
      if (!known.has(value)) return 0;
      return Math.log((count(cells, value) + alpha) / (cells.length + alpha * known.size));
    }),
  gaussian: (query, own, all, { ddof }) =>
    query.map((x, k) => {
      if (x === null) return 0;
      const cells = column(own, k), mean = sum(cells) / cells.length;
      const variance = sum(cells.map((cell) => (cell - mean) ** 2)) / (cells.length - ddof);
      return -((x - mean) ** 2) / (2 * variance) - Math.log(2 * Math.PI * variance) / 2;
    }),
  parzen(query, own, all, { window, kernel, form }) {
    const columns = [...query.keys()];
    return (form === "radial" ? [columns] : columns.map((k) => [k])).map((part) => {
      const distances = own.map((row) => Math.hypot(...part.map((k) => query[k] - row[k])));
      return Math.log(sum(distances.map((d) => kernels[kernel](d / window))) / own.length);
    });
  },
};

// {class: probability}, or null if every score is 0.
function posterior(model, settings, train, query) {
  const labels = [...new Set(train.map((row) => row.y))], all = train.map((row) => row.x);
  const scores = labels.map((label) => {
    const own = train.filter((row) => row.y === label).map((row) => row.x);
    return Math.log(own.length / all.length) + sum(models[model](query, own, all, settings));
  });
  const best = Math.max(...scores);
  if (best === -Infinity) return null;
  const weights = scores.map((score) => Math.exp(score - best));
  return Object.fromEntries(labels.map((label, i) => [label, weights[i] / sum(weights)]));
}

// Leave-one-out. A tie or an empty window is an error.
const errors = (settings, train) =>
  train.filter((row) => {
    const chances = posterior("parzen", settings, train.filter((other) => other !== row), row.x);
    return !chances || Object.keys(chances).some((c) => c !== row.y && chances[c] >= chances[row.y]);
  }).length;

function answer({ id, model, task, settings, train, queries, windows }) {
  if (task === "loo") {
    return { id, errors: windows.map((window) => errors({ ...settings, window }, train)) };
  }
  return { id, posteriors: queries.map((query) => posterior(model, settings, train, query)) };
}

import("node:readline").then(({ createInterface }) =>
  createInterface({ input: process.stdin }).on("line", (line) => {
    console.log(JSON.stringify(answer(JSON.parse(line))));
  }),
);
