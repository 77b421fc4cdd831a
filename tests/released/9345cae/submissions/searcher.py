import ttt

agent = ttt.AlphaBeta(1)
