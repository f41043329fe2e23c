import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.*;
import java.net.*;
import java.util.*;

/** A Netty server sends each HTTP request's body back, from its pool of direct buffers. */
class Echo extends SimpleChannelInboundHandler<FullHttpRequest> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, request.content().retain());
        HttpUtil.setContentLength(response, response.content().readableBytes());
        context.writeAndFlush(response);
    }

    public static void main(String[] args) throws Exception {
        EventLoopGroup group = new NioEventLoopGroup(2);
        ServerBootstrap server = new ServerBootstrap().group(group).channel(NioServerSocketChannel.class);
        server.childHandler(new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new HttpServerCodec(), new HttpObjectAggregator(1 << 20), new Echo());
            }
        });
        int port = ((InetSocketAddress) server.bind(Child.HOST, 0).sync().channel().localAddress()).getPort();
        Random random = new Random(1);
        int same = 0;
        for (int i = 0; i < 200; i++) {
            byte[] body = new byte[1 + random.nextInt(1 << i % 19)];
            random.nextBytes(body);
            URLConnection connection = URI.create("http://" + Child.HOST + ":" + port).toURL().openConnection();
            connection.setDoOutput(true);
            connection.getOutputStream().write(body);
            if (Arrays.equals(body, connection.getInputStream().readAllBytes())) same++;
        }
        System.out.println(same + " bodies came back");
        group.shutdownGracefully(0, 10, java.util.concurrent.TimeUnit.SECONDS).sync();
    }
}
