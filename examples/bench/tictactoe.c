/* Finds by minimax who wins n games of noughts and crosses after three random moves. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

static int64_t seed;
static char board[9];

static int64_t next_random(int64_t limit)
{
    seed = seed * 48271 % 2147483647;
    return seed % limit;
}

static bool line(int64_t a, int64_t b, int64_t c, char player)
{
    return board[a] == player && board[b] == player && board[c] == player;
}

static bool has_won(char player)
{
    return line(0, 1, 2, player) || line(3, 4, 5, player) || line(6, 7, 8, player) ||
           line(0, 3, 6, player) || line(1, 4, 7, player) || line(2, 5, 8, player) ||
           line(0, 4, 8, player) || line(2, 4, 6, player);
}

/* 1 if the player to move wins, 0 for a draw and -1 if the other wins. */
static int64_t minimax(char player, char other, int64_t empty)
{
    if (has_won(other))
        return -1;
    if (empty == 0)
        return 0;
    int64_t best = -1;
    for (int64_t cell = 0; cell < 9; cell++) {
        if (board[cell] == ' ') {
            board[cell] = player;
            int64_t score = -minimax(other, player, empty - 1);
            board[cell] = ' ';
            if (score > best)
                best = score;
        }
    }
    return best;
}

static void play_anywhere(char player)
{
    int64_t cell = next_random(9);
    while (board[cell] != ' ')
        cell = next_random(9);
    board[cell] = player;
}

int main(void)
{
    int64_t n;
    if (scanf("%" SCNd64, &n) != 1)
        return 1;
    seed = 1;
    int64_t crosses = 0, draws = 0, noughts = 0;
    for (int64_t game = 0; game < n; game++) {
        for (int64_t i = 0; i < 9; i++)
            board[i] = ' ';
        play_anywhere('X');
        play_anywhere('O');
        play_anywhere('X');
        int64_t value = minimax('O', 'X', 6);
        if (value < 0)
            crosses++;
        else if (value == 0)
            draws++;
        else
            noughts++;
    }
    printf("%" PRId64 " %" PRId64 " %" PRId64 "\n", crosses, draws, noughts);
    return 0;
}
