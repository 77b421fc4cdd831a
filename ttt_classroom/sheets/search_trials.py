"""One call of a student's search: what it chose, what it looked at, and how to show that."""

import math
from dataclasses import dataclass

from ttt.formats.boards import MARKS
from ttt.formats.moves import is_pair, listed, square_name
from ttt.games.tictactoe import TicTacToe
from ttt.views.trees import Node
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.diagnosis import WrongAnswer
from ttt_classroom.checker.matching import as_legal_move
from ttt_classroom.sheets.puzzles import Puzzle, PuzzleNode, start_puzzle
from ttt_classroom.sheets.search_cases import SearchCase
from ttt_classroom.sheets.search_reference import Choice, ReferenceSearch
from ttt_classroom.sheets.tree_views import diagram_picture, diagram_text, puzzle_diagram


@dataclass
class Trial:
    reference: ReferenceSearch
    case: SearchCase
    state: Puzzle | TicTacToe
    choice: Choice = None

    @classmethod
    def run(
        cls,
        attempt: Attempt,
        reference: ReferenceSearch,
        case: SearchCase,
        state: Puzzle | None = None,
    ) -> "Trial":
        trial = cls(reference, case, state or case.board or start_puzzle(case.root, case.player))
        try:
            answer = attempt(*trial.arguments)
            if answer is not None:
                move = as_legal_move(attempt, answer, trial.state)
                trial.choice = trial.state.moves().index(move)
        except WrongAnswer as fault:
            if fault.did.startswith("returned") and not case.board and is_pair(answer):
                fault.mistake = "deeper move" if answer[0] > 0 and trial._has(answer) else ""
            raise trial.shown_with(fault) from None
        return trial

    @property
    def arguments(self) -> Arguments:
        if self.case.depth == math.inf:
            return (self.state,)
        return self.state, self.case.depth, self.reference.heuristic

    @property
    def visited(self) -> list[PuzzleNode]:
        return self.state.log.visited if isinstance(self.state, Puzzle) else []

    def fits(self, bug: str = "") -> bool:
        """Might a search with that bug, or by default with none, have chosen the same?"""
        return self.choice in self.reference.choices(self.case, bug)

    def moves_tried(self) -> list[int]:
        """The places of the moves at the root, in the order in which it first played them."""
        children = list(self.case.root.children)
        return [children.index(node) for node in dict.fromkeys(self.visited) if node in children]

    def lines_searched(self) -> list[int]:
        """Those of `moves_tried` after which there was more to search."""
        return [place for place in self.moves_tried() if self.case.root.children[place].children]

    def skipped(self, top: PuzzleNode | None = None) -> bool:
        """Did it leave out anything within its depth, below the root or below one of its moves?"""
        nodes = top.walk(self.case.depth - 1) if top else self.case.root.walk(self.case.depth)
        return bool(set(nodes) - {self.case.root, *self.visited})

    def bounds(self, node: PuzzleNode, ply: int = 1) -> tuple[float, float]:
        """The least and the most that a node can be worth, going by the nodes that were visited."""
        if node not in self.visited:
            return -math.inf, math.inf
        if not node.children or ply == self.case.depth:
            value = self.reference.value(node, ply, self.case.depth)
            return value, value
        lows, highs = zip(*(self.bounds(child, ply + 1) for child in node.children))
        choose = max if ply % 2 == 0 else min
        return choose(lows), choose(highs)

    def as_wrong_answer(self, mistake: str, seen: str = "") -> WrongAnswer:
        moves, values = self.state.moves(), self.reference.move_values(self.case)
        did = "returned None"
        if self.choice is not None:
            worth = self.reference.in_words(values[self.choice], self.case.depth)
            did = f"played {square_name(moves[self.choice])}, which {worth}"
        best_moves = [move for move, value in zip(moves, values) if value == max(values)]
        worth = self.reference.in_words(max(values), self.case.depth)
        expected = f"{listed(best_moves).replace(' and ', ' or ')}, which {worth}"
        return self.shown_with(WrongAnswer(self.arguments, did, expected, mistake, seen), True)

    def shown_with(self, fault: WrongAnswer, has_finished: bool = False) -> WrongAnswer:
        """Give a fault this trial's tree, with the true values and with what was left out."""
        if not isinstance(self.state, Puzzle):
            return fault

        def annotate(state: Puzzle, drawn: Node) -> None:
            if state.ply > 0 and not state.over:
                value = self.reference.value(state.node, state.ply, self.case.depth)
                words = self.reference.in_words(value, self.case.depth).removeprefix("is worth ")
                if words.startswith(("wins", "loses", "draws")):
                    words = f"{MARKS[self.case.player]} {words.split()[0]}"
                drawn.note = f"{drawn.note}\n({words})".strip()
            if has_finished and state.ply > 0 and state.node not in self.visited:
                drawn.look = "faded"

        diagram = puzzle_diagram(self.state, self.case.depth, annotate)
        mover, is_limited = MARKS[self.case.player], self.case.depth < math.inf
        key = f"depth = {self.case.depth}. " if is_limited else ""
        key += f"{mover} is to move, and so is drawn as MAX. The move a1 is (0, 0)."
        if not all(self.state.after(move).over for move in self.state.moves()):
            by = ", by the heuristic" if is_limited else ""
            key += f"\nIn brackets is what each position is worth to {mover}{by}."
        title = "Pale nodes were not looked at" if has_finished and self.skipped() else ""
        fault.where = f"{key}\n{diagram_text(diagram)}"
        fault.draw = lambda: diagram_picture(diagram, title)
        return fault

    def _has(self, move: tuple[int, int]) -> bool:
        ply, place = move
        return any(place < len(node.children) for node in self.case.root.nodes_at(ply))
