front: front.cpp
	$(CXX) -o $@ $<
