include Makefile

.PHONY: before-tests chromium installed

before-tests: $(READY) chromium installed

chromium:
	command -v chromium || { apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
	  apt-get install -qq --no-install-recommends chromium fonts-liberation; }

installed:
	.ci/installed
