"""What an audit shows. The results are ours, not the papers'."""
