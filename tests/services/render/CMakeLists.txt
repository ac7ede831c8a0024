regbench_test(render-test LINK render)
