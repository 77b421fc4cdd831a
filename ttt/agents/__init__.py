"""The public agents. Each checks its arguments, and leaves the work to a `backend`."""
