import Data.List (stripPrefix)
import System.Environment (getArgs)
import System.Exit (die)
import System.Process (callProcess)

textOf :: String -> Maybe String
textOf source = do
  body <- stripPrefix "program " source >>= stripPrefix "; begin writeString(\"" . dropWhile (/= ';')
  let (text, rest) = break (== '"') body
  if words rest == ["\")", "end."] then Just text else Nothing

compile :: String -> IO ()
compile text = do
  writeFile "out.c" ("#include <stdio.h>\nint main(void) { fputs(\"" ++ text ++ "\", stdout); }\n")
  callProcess "cc" ["out.c"]

main :: IO ()
main = getArgs >>= readFile . concat >>= maybe (die "syntax error") compile . textOf
