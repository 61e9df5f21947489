pcl: Main.hs
	ghc -o $@ $<
