"""The kinds of figure. Each holds its numbers and words, and draws them on a figure it is given.

Nothing here imports matplotlib before it draws, so that an unchanged figure costs no time.
"""
