"""The paper's two graphs, with their seeds and answers."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seedset.readers.graphs import Graph, read_graph
from seedset.scoring.lists import Gold, Marks, mark, read_gold

Lists = list[list[int]]  # Each list's entities, as rows of the graph.
STEPS, STEP = 20, 10


@dataclass(frozen=True)
class Case:
    graph: Graph
    gold: Gold
    seeds: dict[str, list[int]]

    @classmethod
    def read(cls, folder: Path) -> "Case":
        graph = read_graph(folder / "links.tsv")
        rows = {name: row for row, name in enumerate(graph.entities)}
        lists = json.loads((folder / "case.json").read_bytes())["lists"]
        seeds = {name: [rows[seed] for seed in lists[name]["seeds"] if seed in rows] for name in sorted(lists)}
        return cls(graph, read_gold(folder / "gold.jsonl"), seeds)

    def seed_set(self, number: int) -> Lists:
        """Set 0 is the paper's. The others are ten members of each list, drawn by the square root of their counts."""
        if not number:
            return list(self.seeds.values())
        random, weights = np.random.default_rng(number), np.sqrt(self.graph.links.sum(1), dtype=float)
        drawn = []
        for name in self.seeds:
            members = {form for forms in self.gold[name] for form in forms}
            chances = weights * [entity in members for entity in self.graph.entities]
            drawn.append(random.choice(len(chances), STEP, replace=False, p=chances / chances.sum()).tolist())
            weights[drawn[-1]] = 0
        return drawn

    def marks(self, seeds: Lists, found: Lists) -> dict[str, Marks]:
        entities = self.graph.entities
        return {
            name: mark([entities[row] for row in rows], self.gold[name], [entities[row] for row in given], str)
            for name, given, rows in zip(self.seeds, seeds, found, strict=True)
        }
