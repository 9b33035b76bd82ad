# `make run` and `make test` each do all their own set-up. `make help` lists the rest.

PYTHON ?= python3
RTL ?= 1
WERROR ?= 0
ARGS ?=

VENV := .venv
BIN := $(CURDIR)/$(VENV)/bin
TOOLS := $(CURDIR)/build/tools
PYTEST := $(BIN)/pytest -n auto --dist loadgroup
export RTL
export PATH := $(BIN):$(TOOLS)/bin:$(PATH)

NATIVE_SOURCES = $(shell find accel/native tests -name '*.cpp' -o -name '*.hpp')
# Folders are listed too, so that adding or removing a file also counts as a change.
BUILD_INPUTS := CMakeLists.txt pyproject.toml tools/build_model.py \
	$(shell find accel/native docs proto rtl) accel/ringmill_accel/simulation/compiler.py
PYTHON_FILES := $(shell find accel common service -name '*.py' | sort | cksum | cut -d' ' -f1)
INSTALLED := $(VENV)/installed-rtl$(RTL)-werror$(WERROR)-$(PYTHON_FILES)

.PHONY: build run test test-slow test-sanitized test-portability test-deploy test-image test-packaging bench lint format dashboards wheel lock clean help system-packages

build: $(INSTALLED) ## Set everything up, leaving .venv/bin/ringmill. RTL=0: software only

run: build ## Serve on 127.0.0.1: REST on 8080, gRPC on 50051. ARGS: more flags
	exec $(BIN)/ringmill serve $(ARGS)

test: build ## Run the tests. ARGS: more arguments for pytest
	$(PYTEST) -m 'not slow and not deploy and not image and not packaging and not portability' $(ARGS)

test-slow: build ## Run the tests that are too long for `make test`
	@TIMING=1 BROWSER_TESTS=1 tools/system-packages.sh
	$(PYTEST) -m slow $(ARGS)

test-sanitized: build ## Run the engines' tests under AddressSanitizer and UndefinedBehaviorSanitizer
	tools/test-sanitized.sh $(ARGS)

test-portability: build ## Build with Clang and libc++, and for aarch64 under QEMU, and check the answers
	@PORTABILITY=1 tools/system-packages.sh
	$(PYTEST) -m portability $(ARGS)

test-deploy: build ## Check what is in deploy/ and examples/ with the real tools, installed if missing
	@DEPLOY=1 POSTGRESQL=1 tools/system-packages.sh
	@tools/deploy-tools.sh $(TOOLS)
	$(PYTEST) -m deploy $(ARGS)

test-image: build build/image/built ## Build the container image with buildah, as root, and serve from it
	$(BIN)/pytest -m image $(ARGS)

test-packaging: wheel ## Install the package and the client, from their wheels and by URL, and use each
	@POSTGRESQL=1 tools/system-packages.sh
	$(BIN)/pytest -m packaging $(ARGS)

bench: build ## Measure speed against the peers, on Linux with Rust's cargo. ARGS: kernels, openssl, service, simulation or keys
	$(BIN)/python -m tests.bench $(ARGS)

lint: build ## Check format, types, layers, RTL and the API
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/python tools/lint_includes.py
	@$(BIN)/clang-format --dry-run --Werror $(NATIVE_SOURCES)
	$(BIN)/python tools/lint_rtl.py
	$(BIN)/buf lint proto
	$(BIN)/buf format --diff --exit-code proto

format: $(VENV)/locked ## Format Python, C++ and the API
	$(BIN)/ruff check --select I --fix-only --quiet
	$(BIN)/ruff format
	@$(BIN)/clang-format -i $(NATIVE_SOURCES)
	$(BIN)/buf format --write proto

dashboards: $(VENV)/locked ## Write Grafana's dashboards from deploy/grafana/generator
	$(BIN)/python -m deploy.grafana.generator

wheel: build ## Build two wheels into dist/: the whole package, and the client alone
	@rm -rf dist
	$(BIN)/pip wheel --quiet --no-deps $(BUILD_OPTIONS) --wheel-dir dist .
	$(BIN)/pip wheel --quiet --no-deps --no-build-isolation --wheel-dir dist ./client

lock: ## Lock the dependencies in pyproject.toml. Needs uv
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group build --group dashboards --group test --group lint pyproject.toml --output-file requirements.lock

clean: ## Remove everything that was built or installed here
	rm -rf $(VENV) build dist

help:
	@awk -F':.*## ' '/^[a-z-]+:.*## / { printf "%-15s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

system-packages:
	@PYTHON=$(PYTHON) tools/system-packages.sh

$(VENV)/locked: requirements.lock | system-packages
	$(PYTHON) -m venv $(VENV)
	@echo "Installing the Python packages into $(VENV)."
	$(BIN)/pip install --quiet --requirement requirements.lock
	@touch $@

build/image/built: $(BUILD_INPUTS) requirements.lock .dockerignore tools/build-image.sh \
		deploy/Dockerfile $(shell find accel common service deploy/image -name '*.py')
	tools/build-image.sh $(@D)
	@touch $@

BUILD_OPTIONS = --no-build-isolation --config-settings=build-dir=build/native \
	--config-settings=cmake.define.RINGMILL_WERROR=$(WERROR)

$(INSTALLED): $(VENV)/locked $(BUILD_INPUTS) | system-packages
	@echo "Building Ringmill. The first time, this takes a few minutes."
	@$(BIN)/python tools/show_progress.py \
		$(BIN)/pip install --verbose --no-deps $(BUILD_OPTIONS) --editable .
	@$(BIN)/python -m compileall -q accel common service
	@rm -f $(VENV)/installed-*
	@touch $@
