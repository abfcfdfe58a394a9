// Four tasks of the protocol, for Node.js 18 or later. Run as: node port.js
"use strict";

const readline = require("node:readline");

const lines = readline.createInterface({ input: process.stdin })[Symbol.asyncIterator]();

async function receive() {
  const { value, done } = await lines.next();
  if (done) process.exit(0);
  return JSON.parse(value);
}

function send(message) {
  process.stdout.write(JSON.stringify(message) + "\n");
}

async function ask(kind, ...individuals) {
  send({ ask: kind, of: individuals });
  return (await receive()).answer;
}

// Algorithm 3: everyone by distance from r, with r first.
async function order(size, r) {
  const ordering = [r];
  for (let x = 0; x < size; x++) {
    if (x === r) continue;
    let low = 1;
    let high = ordering.length;
    while (low < high) {
      const mid = Math.floor((low + high) / 2);
      if ((await ask("triplet", r, x, ordering[mid])) === 1) high = mid;
      else low = mid + 1;
    }
    ordering.splice(low, 0, x);
  }
  return ordering;
}

// Algorithm 4: labels by individual, at most alpha below the distance from ordering[0].
async function label(ordering, alpha) {
  const labels = new Array(ordering.length);
  const known = new Map();

  async function distance(place) {
    if (!known.has(place)) known.set(place, await ask("real", ordering[0], ordering[place]));
    return known.get(place);
  }

  // Labels the places i to j - 1.
  async function split(i, j) {
    const near = await distance(i);
    const far = await distance(j);
    if (j - i <= 1 || far - near <= alpha) {
      for (let place = i; place < j; place++) labels[ordering[place]] = near;
    } else {
      const middle = Math.floor((i + j) / 2);
      await split(i, middle);
      await split(middle, j);
    }
  }

  const last = ordering.length - 1;
  labels[ordering[last]] = await distance(last);
  await split(0, last);
  return labels;
}

// Algorithm 9: group those too close to call, and give each group its leader's distance.
async function groupAndLabel(size, r) {
  const groups = [[r]]; // Nearest first. A group's first member is its leader.

  async function insert(x) {
    let low = 0;
    let high = groups.length;
    while (low < high) {
      const mid = Math.floor((low + high) / 2);
      const answer = await ask("triplet", r, x, groups[mid][0]);
      if (answer === -1) return groups[mid].push(x);
      if (answer === 1) high = mid;
      else low = mid + 1;
    }
    groups.splice(low, 0, [x]);
  }

  for (let x = 0; x < size; x++) if (x !== r) await insert(x);

  const labels = new Array(size);
  for (const group of groups) {
    const distance = await ask("real", r, group[0]);
    for (const member of group) labels[member] = distance;
  }
  return labels;
}

// Definition 10, LinearVote: the threshold that most bits agree with, and the lowest of a tie.
function vote(thresholds, below) {
  const scores = thresholds.map(
    (_, i) => below.filter((bit, place) => bit === (place <= i ? 0 : 1)).length,
  );
  return thresholds[scores.indexOf(Math.max(...scores))];
}

const tasks = {
  "ilvento.alg-3": async ({ size, representative }) => ({
    ordering: await order(size, representative),
  }),
  "ilvento.alg-1": async ({ size, representative, alpha }) => ({
    labels: await label(await order(size, representative), alpha),
  }),
  "ilvento.alg-9": async ({ size, representative }) => ({
    labels: await groupAndLabel(size, representative),
  }),
  "ilvento.def-10": async ({ thresholds, below }) => ({
    value: vote(thresholds, below),
  }),
};

async function main() {
  for (;;) {
    const message = await receive();
    const run = tasks[message.task];
    send(run ? { result: await run(message) } : { unsupported: true });
  }
}

main();
