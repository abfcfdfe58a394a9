"""What the ruler guarantees. The method is ours, not the papers'."""
