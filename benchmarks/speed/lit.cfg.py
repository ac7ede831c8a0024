# What LLVM's CodeGen tests need of lit's configuration, for an llc with no build folder.
import os

import lit.formats

config.name = "CodeGen"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".mir"]
config.excludes = ["Inputs"]
config.environment["PATH"] = lit_config.params["tools"] + os.pathsep + os.environ["PATH"]
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
config.targets = lit_config.params["targets"].split(",")
config.target_triple = config.host_triple = "x86_64-pc-linux-gnu"
config.enable_assertions = False
config.available_features |= {f"{target.lower()}-registered-target" for target in config.targets}
config.available_features |= {"default_triple", "object-emission", "system-linux"}
config.available_features.add(f"target={config.target_triple}")
config.substitutions.append(("%python", "python3"))
config.llvm_src_root = os.path.join(os.path.dirname(__file__), "../..")
config.python_executable = "python3"
