"""What each release offered, in a folder named after its commit, and the tests that hold us to it.

The modules here look at the product only as a user can: through released names, the installed
`submetric` program and its page. So they need no change when the code behind those is moved.
"""
