compiler.jar: Main.java
	javac -d classes $<
	jar --create --file $@ --main-class Main -C classes .
