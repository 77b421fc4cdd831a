"""Kuhn poker: a jack, a queen and a king, one card each, and one round of betting.

A game here is only won or lost, so the stakes are settled by a last roll. A player who takes a pot
of 2 chips wins, and one who takes 1 chip wins three times in four. So the expected result, from -1
to 1, is half of the expected gain in chips.

ttt.play(Kuhn(), o=bluffer)
"""

import random
from dataclasses import dataclass, replace
from itertools import permutations

import ttt

CARDS = "JQK"
ENDINGS = {  # after these moves: who has folded, if anyone; and the chips that change hands
    ("check", "check"): (None, 1),
    ("bet", "fold"): (ttt.O, 1),
    ("bet", "call"): (None, 2),
    ("check", "bet", "fold"): (ttt.X, 1),
    ("check", "bet", "call"): (None, 2),
}


def choices(bets):
    return ["fold", "call"] if "bet" in bets else ["check", "bet"]


@dataclass(frozen=True)
class View:
    """All that one player knows."""

    card: str
    bets: tuple
    player: int  # whoever is to move

    def moves(self):
        return [] if self.bets in ENDINGS or not self.card else choices(self.bets)

    def __str__(self):
        return f"Your card: {self.card or 'not dealt yet'}\nBets: {', '.join(self.bets) or 'none'}"


@dataclass(frozen=True)
class Kuhn(ttt.State):
    cards: str = ""  # X's, and then O's
    bets: tuple = ()
    winner: int | None = None

    @property
    def player(self):
        if not self.over and (not self.cards or self.bets in ENDINGS):
            return ttt.CHANCE
        return ttt.O if len(self.bets) % 2 else ttt.X

    def seen_by(self, player):
        return View(self.cards[player - 1 : player], self.bets, self.player)

    def chances(self):
        if not self.cards:
            return {"".join(deal): 1 / 6 for deal in permutations(CARDS, 2)}
        folder, chips = ENDINGS[self.bets]
        is_higher = CARDS.index(self.cards[0]) > CARDS.index(self.cards[1])
        takes_the_pot = folder == ttt.O if folder else is_higher
        gain = chips if takes_the_pot else -chips  # X's
        return {"X": 0.5 + gain / 4, "O": 0.5 - gain / 4}

    def moves(self):
        if self.over:
            return []
        return list(self.chances()) if self.player == ttt.CHANCE else choices(self.bets)

    def play(self, move):
        if not self.cards:
            return replace(self, cards=move)
        if self.bets in ENDINGS:
            return replace(self, winner=ttt.X if move == "X" else ttt.O)
        return replace(self, bets=(*self.bets, move))

    def __str__(self):
        hands = " and ".join(f"{side} has {card}" for side, card in zip("XO", self.cards))
        return f"{hands or 'Not dealt yet'}\nBets: {', '.join(self.bets) or 'none'}"


def bluffer(view):
    """It backs a king, calls with a queen or bluffs with a jack one time in three, and no more."""
    timid, bold = view.moves()
    sometimes = "Q" if bold == "call" else "J"
    return bold if view.card == "K" or view.card == sometimes and random.random() < 1 / 3 else timid
