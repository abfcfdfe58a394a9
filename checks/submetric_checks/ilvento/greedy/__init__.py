"""Remark 1: the nets that `greedy_net` finds, and the rule by which it chooses."""
